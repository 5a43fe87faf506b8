about:
  label: CBDA-V1
  summary: CBDA without chaos
  citation: 'Liu et al., "CBDA: Chaos-based binary dragonfly algorithm for evolutionary feature selection"'
  mark: paper
  evaluations: N
  departures: As CBDA; τ = max(0, 0.1 − 0.2t/T) is our choice.
method: dragonfly.Dragonfly
transfer: cbda
