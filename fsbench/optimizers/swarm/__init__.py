"""Swarm methods, in which a population of agents moves through the search space.

`x` holds one position for each agent, `f` their fitness, and `y` proposed positions; `u` is a uniform random number.
`progress` is the share of the run done: a schedule's `p` at the end of the iteration, or its `q` at the start,
whichever the method's authors use.
"""
