about:
  label: BDA
  summary: Binary dragonfly algorithm with a time-varying sigmoid
  citation: Mafarja et al., Knowl.-Based Syst. 161, 2018
  mark: recalled
  evaluations: N
  departures: Food weight 2u; the CBDA paper lists 2uτ (optimizer.food_weight=2u_tau).
method: dragonfly.Dragonfly
transfer: tv_s
psi: 0.9
epd: false
separation: repelling
first_step: bits
