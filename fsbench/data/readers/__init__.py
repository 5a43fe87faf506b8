"""From a file of any format to its columns."""
