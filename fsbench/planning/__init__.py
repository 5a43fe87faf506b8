"""From settings and studies to validated cells."""
