about:
  label: ECGOA
  summary: Enhanced chaotic grasshopper optimisation algorithm
  citation: Saxena, Shekhawat and Kumar, Model. Simul. Eng., 2018
  mark: recalled
  evaluations: N
  departures: As GOA; the chaotic term and its constants are from memory, with low confidence.
method: grasshopper.Grasshopper
chaotic_map: sine
population: 10
iterations: 100
