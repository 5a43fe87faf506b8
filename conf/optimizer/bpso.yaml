about:
  label: BPSO
  summary: Binary particle swarm optimization
  citation: Kennedy and Eberhart, IEEE SMC 1997
  mark: recalled
  evaluations: N
  departures: Inertia 0.9, c₁ = c₂ = 2 and a speed limit of 6 are customary values.
method: particles.BinarySwarm
transfer: s2
population: 20
