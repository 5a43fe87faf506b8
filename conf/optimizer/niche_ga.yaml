about:
  label: Niche GA
  summary: Niche-based genetic algorithm with tournaments and an elite
  citation: Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: reconstructed
  evaluations: at most N
  departures: 'As tournament_ga, inside the frame of nbba: the paper names this form but does not describe it.'
method: genetic.TournamentGenetic
population: 50
niches: true
