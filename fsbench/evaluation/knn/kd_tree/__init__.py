"""The search for tall tables and few columns: a k-d tree over all rows, which every split shares."""
