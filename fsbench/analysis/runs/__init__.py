"""Stored runs, sorted into samples and grids, and what can be measured about them."""
