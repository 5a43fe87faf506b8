"""From any source to a table: a named data set, a file, a data frame or arrays."""
