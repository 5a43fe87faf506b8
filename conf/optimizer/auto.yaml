about:
  label: auto
  summary: Annealing guided by a ReliefF ranking; fsbench's default
  citation: None
  mark: ours
  evaluations: '1'
  departures: None
method: auto.Auto
