"""Statistical tests between methods, and their standings."""
