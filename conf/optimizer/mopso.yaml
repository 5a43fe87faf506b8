about:
  label: MOPSO
  summary: Binary particle swarm with inertia 0.8, on 0.7·error + 0.3·|S|/d
  citation: Kennedy and Eberhart, IEEE SMC 1997; as in Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: recalled
  evaluations: N
  departures: As inertia_bpso. The paper's tables print accuracy for error in the objective; we follow its text.
method: particles.BinarySwarm
fitness: nbba_weighted
transfer: s2
inertia: 0.8
population: 30
