about:
  label: CGWO
  summary: Chaotic grey wolf optimizer
  citation: Emary and Zawbaa, PLoS ONE 11:e0158738, 2016
  mark: paper
  evaluations: N
  departures: As GWO; the scaling a = 2z, with the map's range stretched to [0, 1], is our choice (optimizer.stretch=false leaves z as it is).
method: grey_wolf.GreyWolf
chaotic_map: singer
population: 8
iterations: 70
