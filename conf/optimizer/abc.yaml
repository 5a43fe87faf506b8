about:
  label: ABC
  summary: Artificial bee colony
  citation: Karaboga and Basturk, J. Glob. Optim. 39, 2007
  mark: recalled
  evaluations: N, plus at most 1
  departures: None known.
method: bee_colony.BeeColony
population: 10
iterations: 100
