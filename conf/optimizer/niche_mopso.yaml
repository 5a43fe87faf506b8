about:
  label: Niche MOPSO
  summary: Niche-based binary particle swarm with inertia 0.8, on 0.7·error + 0.3·|S|/d
  citation: Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: reconstructed
  evaluations: N
  departures: As niche_pso.
method: particles.BinarySwarm
fitness: nbba_weighted
transfer: s2
inertia: 0.8
population: 50
niches: true
