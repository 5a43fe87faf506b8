"""The data sets that have a record: bundled, copied locally, or on OpenML."""
