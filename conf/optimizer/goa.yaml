about:
  label: GOA
  summary: Grasshopper optimisation algorithm
  citation: Saremi, Mirjalili and Lewis, Adv. Eng. Softw. 105, 2017
  mark: checked
  evaluations: N
  departures: Distances are Euclidean over all coordinates; the authors' program takes them in pairs. Under our reading the swarm stays in the span of its starting points and hardly moves in the unit box, so on subsets it is a weak rival that loses to random search.
method: grasshopper.Grasshopper
population: 10
iterations: 100
