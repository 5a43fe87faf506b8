about:
  label: IBDA
  summary: Improved binary dragonfly algorithm
  citation: Li, Kang, Sun et al., IEEE Access 8, 2020
  mark: reconstructed
  evaluations: N
  departures: Built from the CBDA paper's account, as CBDA with linear weights and linear ranking; the crossover schedule 0.5 + 0.4t/T is ours.
method: dragonfly.Dragonfly
transfer: cbda
fade: 1
food_weight: 2u_tau
ranking: linear
crossover_growth: 0.4
