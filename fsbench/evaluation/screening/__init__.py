"""What can be learnt about the columns by least squares, before any subset is scored: their effects, and a path."""
