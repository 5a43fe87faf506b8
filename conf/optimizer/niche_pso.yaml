about:
  label: Niche PSO
  summary: Niche-based binary particle swarm with inertia 0.8
  citation: Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: reconstructed
  evaluations: N
  departures: 'As inertia_bpso, inside the frame of nbba: the paper names this form but does not describe it.'
method: particles.BinarySwarm
transfer: s2
inertia: 0.8
population: 50
niches: true
