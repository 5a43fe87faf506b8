about:
  label: CMFO
  summary: Chaotic moth-flame optimization
  citation: Emary and Zawbaa, PLoS ONE 11:e0158738, 2016
  mark: paper
  evaluations: N
  departures: As MFO; the scaling r = z − 2, with the map's range stretched to [0, 1], is our choice (optimizer.stretch=false leaves z as it is).
method: moth_flame.MothFlame
chaotic_map: singer
population: 8
iterations: 70
