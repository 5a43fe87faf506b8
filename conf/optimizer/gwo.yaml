about:
  label: GWO
  summary: Grey wolf optimizer
  citation: Mirjalili, Mirjalili and Lewis, Adv. Eng. Softw. 69, 2014
  mark: checked
  evaluations: N
  departures: A beaten leader is demoted; the authors' program overwrites it (optimizer.demote=false).
method: grey_wolf.GreyWolf
population: 8
iterations: 70
