"""Methods that rank the columns from the rows, before any subset is scored."""
