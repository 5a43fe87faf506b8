about:
  label: CBDA
  summary: Chaos-based binary dragonfly algorithm
  citation: 'Liu et al., "CBDA: Chaos-based binary dragonfly algorithm for evolutionary feature selection"'
  mark: paper
  evaluations: N
  departures: Food weight 2u, not the printed 2uτ; guides ranked best first with c = 0.9; steps clipped to ±6; all agents move at once.
method: dragonfly.Dragonfly
chaotic_map: cbda_tent
transfer: cbda
population: 24
iterations: 100
psi: 0.6
