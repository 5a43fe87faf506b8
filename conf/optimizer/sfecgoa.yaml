about:
  label: SFECGOA
  summary: ECGOA with sinusoidal bridging
  citation: Probably Saxena, Expert Syst. Appl. 132, 2019
  mark: reconstructed
  evaluations: N
  departures: As ECGOA; the squared cosine that replaces the linear schedule is our reading. Under our Euclidean distances the swarm stays in the span of its starting points and hardly moves in the unit box, so on subsets it is a weak rival that loses to random search.
method: grasshopper.Grasshopper
chaotic_map: sine
population: 10
iterations: 100
bridging: sinusoidal
