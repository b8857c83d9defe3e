"""Searches on `Rows`. Nothing that they find is believed until the kernel has checked it."""
