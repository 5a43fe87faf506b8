"""Named tables: bundled, from OpenML, or from a file."""
