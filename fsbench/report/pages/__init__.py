"""Each kind of page: which tables, figures and sentences it holds, and its files."""
