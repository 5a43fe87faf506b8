about:
  label: GA
  summary: Genetic algorithm with roulette selection
  citation: Holland, Adaptation in Natural and Artificial Systems, 1975
  mark: recalled
  evaluations: N
  departures: Customary rates; the best N of parents and children survive.
method: genetic.RouletteGenetic
