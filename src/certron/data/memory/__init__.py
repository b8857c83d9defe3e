"""The other way in: arrays and data frames, as a `Matrix` or a `Table`."""
