"""The answer for a user's own table: its columns, its held-out score, and whether that beats chance."""
