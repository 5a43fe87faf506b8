about:
  label: ECABC
  summary: Enhanced chaotic artificial bee colony
  citation: Probably Saxena et al., J. Interdiscip. Math. 23, 2020
  mark: reconstructed
  evaluations: N, plus at most 1
  departures: That chaos sets each trial's step length is inferred from the source's title.
method: bee_colony.BeeColony
chaotic_map: sine
population: 10
iterations: 100
