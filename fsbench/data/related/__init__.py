"""Finds related rows, which splits must keep apart, and the columns that only name a row, a unit or a time."""
