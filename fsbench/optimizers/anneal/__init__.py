"""`anneal`: simulated annealing from a ranking of the columns."""
