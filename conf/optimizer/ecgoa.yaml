about:
  label: ECGOA
  summary: Enhanced chaotic grasshopper optimisation algorithm
  citation: Saxena, Shekhawat and Kumar, Model. Simul. Eng., 2018
  mark: reconstructed
  evaluations: N
  departures: As GOA; the chaotic term and its constants are from memory, with low confidence. Under our Euclidean distances the swarm stays in the span of its starting points and hardly moves in the unit box, so on subsets it is a weak rival that loses to random search.
method: grasshopper.Grasshopper
chaotic_map: sine
population: 10
iterations: 100
