about:
  label: CALO
  summary: Chaotic ant lion optimizer
  citation: Emary and Zawbaa, PLoS ONE 11:e0158738, 2016
  mark: paper
  evaluations: N
  departures: As ALO; the scaling 1/I = max(z, 1e-6), with the map's range stretched to [0, 1], is our choice (optimizer.stretch=false leaves z as it is).
method: ant_lion.AntLion
chaotic_map: singer
population: 8
iterations: 70
