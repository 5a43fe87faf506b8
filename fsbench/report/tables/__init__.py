"""Each kind of table, and the formats in which tables are written."""
