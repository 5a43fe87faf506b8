about:
  label: MPA
  summary: Marine predators algorithm
  citation: Faramarzi, Heidarinejad, Mirjalili and Gandomi, Expert Syst. Appl. 152, 2020
  mark: checked
  evaluations: 2N
  departures: The iteration at exactly a third of the run belongs to the middle phase, not the last.
method: marine_predators.MarinePredators
population: 10
iterations: 100
