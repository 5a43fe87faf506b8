about:
  label: ALO
  summary: Ant lion optimizer
  citation: Mirjalili, Adv. Eng. Softw. 83, 2015
  mark: checked
  evaluations: N
  departures: The shrink ratio and the choice of survivors follow the author's program, not the paper (optimizer.shrinking and replacement, each =printed); each walk's reading is drawn from its exact distribution.
method: ant_lion.AntLion
population: 8
iterations: 70
