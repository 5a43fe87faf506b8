"""Verdicts on a paper's printed numbers and claims."""
