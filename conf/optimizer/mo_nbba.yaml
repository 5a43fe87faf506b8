about:
  label: MO-NBBA
  summary: Niche-based bat algorithm on bit strings, on 0.7·error + 0.3·|S|/d
  citation: Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: paper
  evaluations: N
  departures: As nbba.
method: bat.Bat
fitness: nbba_weighted
transfer: v4
population: 50
niches: true
