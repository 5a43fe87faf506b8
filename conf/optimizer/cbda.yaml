about:
  label: CBDA
  summary: Chaos-based binary dragonfly algorithm
  citation: 'Liu et al., "CBDA: Chaos-based binary dragonfly algorithm for evolutionary feature selection"'
  mark: paper
  evaluations: N
  departures: Food weight 2u (optimizer.food_weight=2u_tau is as printed); guides ranked best first with c = 0.9 (ranking=printed); steps clipped to ±6 (step_limit=null); all agents move at once (moves=in_turn).
method: dragonfly.Dragonfly
chaotic_map: cbda_tent
transfer: cbda
population: 24
iterations: 100
psi: 0.6
