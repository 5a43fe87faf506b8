about:
  label: PSO
  summary: Particle swarm optimization
  citation: Kennedy and Eberhart, ICNN 1995
  mark: recalled
  evaluations: N
  departures: Inertia 0.9, c₁ = c₂ = 2 and a speed limit of half the box are customary values.
method: particles.ParticleSwarm
