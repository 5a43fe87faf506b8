about:
  label: NBBA
  summary: Niche-based bat algorithm on bit strings
  citation: Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: paper
  evaluations: N
  departures: As ba. The main group walks greedily; stagnation is a gain below 0.0001 in 5 iterations; niches with equal leaders merge; the result is the best subset scored, leader or not.
method: bat.Bat
transfer: v4
population: 50
niches: true
