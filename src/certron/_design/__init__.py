"""From a table to the rows that the searches and the kernel see."""
