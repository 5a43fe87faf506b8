"""The identity of a run, and the runs on disk."""
