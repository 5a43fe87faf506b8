"""The published results: archives of the studies' runs, their reports, and the checks on them."""
