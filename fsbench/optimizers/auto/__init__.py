"""fsbench's own optimizer."""
