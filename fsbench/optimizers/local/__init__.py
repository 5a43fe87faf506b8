"""Local searches, and the baselines that enumerate or draw subsets."""
