"""Seeds, fan-out, progress and resume."""
