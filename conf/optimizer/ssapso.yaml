about:
  label: SSAPSO
  summary: Salp swarm crossed with particle swarm
  citation: Ibrahim, Ewees, Oliva, Abd Elaziz and Lu, J. Ambient Intell. Humaniz. Comput. 10, 2019
  mark: reconstructed
  evaluations: N
  departures: Agents in the worse half of the fitness range take the salp move; the test that we recall, f/Σf > 0.5, would almost never choose it.
method: particles.SalpParticleSwarm
