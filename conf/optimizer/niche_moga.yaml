about:
  label: Niche MOGA
  summary: Niche-based genetic algorithm with tournaments and an elite, on 0.7·error + 0.3·|S|/d
  citation: Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: reconstructed
  evaluations: at most N
  departures: As niche_ga.
method: genetic.TournamentGenetic
fitness: nbba_weighted
population: 50
niches: true
