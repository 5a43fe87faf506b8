about:
  label: SCA
  summary: Sine cosine algorithm
  citation: Mirjalili, Knowl.-Based Syst. 96, 2016
  mark: checked
  evaluations: N
  departures: None known.
method: sine_cosine.SineCosine
population: 30
iterations: 1000
