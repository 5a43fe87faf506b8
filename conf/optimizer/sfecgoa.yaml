about:
  label: SFECGOA
  summary: ECGOA with sinusoidal bridging
  citation: Probably Saxena, Expert Syst. Appl. 132, 2019
  mark: reconstructed
  evaluations: N
  departures: As ECGOA; the squared cosine that replaces the linear schedule is our reading.
method: grasshopper.Grasshopper
chaotic_map: sine
population: 10
iterations: 100
bridging: sinusoidal
