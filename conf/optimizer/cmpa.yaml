about:
  label: CMPA
  summary: Chaotic marine predators algorithm
  citation: Alrasheedi, Alnowibet, Saxena, Sallam and Mohamed, Mathematics 10:1411, 2022
  mark: paper
  evaluations: 2N
  departures: One chaotic number per iteration; the beta map's constants are ours; the start, the middle phase and the FAD mask follow MPA's program, not the print (optimizer.start, middle_phase and jump_mask, each =printed).
method: marine_predators.MarinePredators
chaotic_map: beta
population: 10
iterations: 100
