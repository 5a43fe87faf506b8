about:
  label: GOA
  summary: Grasshopper optimisation algorithm
  citation: Saremi, Mirjalili and Lewis, Adv. Eng. Softw. 105, 2017
  mark: checked
  evaluations: N
  departures: Distances are Euclidean over all coordinates; the authors' program takes them in pairs.
method: grasshopper.Grasshopper
population: 10
iterations: 100
