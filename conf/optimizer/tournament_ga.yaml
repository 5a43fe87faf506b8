about:
  label: Tournament GA
  summary: Genetic algorithm with tournaments and an elite
  citation: Holland, Adaptation in Natural and Artificial Systems, 1975; as in Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: recalled
  evaluations: 0.7N
  departures: Tournaments of 2, one-point crossover at 0.8 and bit flips at 1/d are our choice.
method: genetic.TournamentGenetic
population: 30
