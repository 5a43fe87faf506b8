"""What an optimizer is handed: a problem that scores its candidates and keeps its budget."""
