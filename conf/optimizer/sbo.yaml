about:
  label: SBO
  summary: Satin bowerbird optimizer
  citation: Moosavi and Bardsiri, Eng. Appl. Artif. Intell. 60, 2017
  mark: recalled
  evaluations: N
  departures: All birds move at once.
method: bowerbird.Bowerbird
population: 30
iterations: 1000
