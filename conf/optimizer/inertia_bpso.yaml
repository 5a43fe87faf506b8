about:
  label: Inertia BPSO
  summary: Binary particle swarm with inertia 0.8
  citation: Kennedy and Eberhart, IEEE SMC 1997; as in Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: recalled
  evaluations: N
  departures: c₁ = c₂ = 2, the speed limit of 6 and the transfer function are our choice.
method: particles.BinarySwarm
transfer: s2
inertia: 0.8
population: 30
