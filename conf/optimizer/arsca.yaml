about:
  label: ARSCA
  summary: SCA with quadratic interpolation and rounding
  citation: Yang et al., Expert Syst. Appl. 213, 2023
  mark: reconstructed
  evaluations: 2N
  departures: A stand-in built from the title alone; after each move, one greedy trial at a parabola's vertex or with one coordinate rounded.
method: sine_cosine.SineCosine
population: 30
iterations: 1000
refine: true
