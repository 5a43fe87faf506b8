about:
  label: BGA
  summary: Binary genetic algorithm
  citation: Holland, Adaptation in Natural and Artificial Systems, 1975
  mark: recalled
  evaluations: N
  departures: The same method as ga, under the CDMO paper's name.
method: genetic.RouletteGenetic
