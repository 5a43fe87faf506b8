about:
  label: MOGA
  summary: Genetic algorithm with tournaments and an elite, on 0.7·error + 0.3·|S|/d
  citation: Holland, Adaptation in Natural and Artificial Systems, 1975; as in Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: recalled
  evaluations: 0.7N
  departures: As tournament_ga. The paper's tables print accuracy for error in the objective; we follow its text.
method: genetic.TournamentGenetic
fitness: nbba_weighted
population: 50
