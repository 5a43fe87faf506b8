about:
  label: CBDA-V2
  summary: CBDA without evolutionary population dynamics
  citation: 'Liu et al., "CBDA: Chaos-based binary dragonfly algorithm for evolutionary feature selection"'
  mark: paper
  evaluations: N
  departures: As CBDA.
method: dragonfly.Dragonfly
chaotic_map: cbda_tent
transfer: cbda
epd: false
