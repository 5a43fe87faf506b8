about:
  label: CSO
  summary: Competitive swarm optimizer
  citation: Gu, Cheng and Jin, Soft Comput. 22, 2018
  mark: recalled
  evaluations: N/2
  departures: The authors compare on the error alone (fitness=error_only). A subset that was scored before counts against the budget again. Of an odd number of agents, one sits out each iteration.
method: competitive.CompetitiveSwarm
