about:
  label: CBDA-V3
  summary: CBDA with the sigmoid transfer function
  citation: 'Liu et al., "CBDA: Chaos-based binary dragonfly algorithm for evolutionary feature selection"'
  mark: paper
  evaluations: N
  departures: As CBDA; the sigmoid sets bits, where the text implies flipping them (transfer.rule=flip).
method: dragonfly.Dragonfly
chaotic_map: cbda_tent
transfer: s2
