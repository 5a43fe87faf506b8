"""What each column holds, and which rows belong together."""
