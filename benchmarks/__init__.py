"""Timings of fsbench beside what it replaces. `python -m benchmarks --help` lists them."""
