about:
  label: MFO
  summary: Moth-flame optimization
  citation: Mirjalili, Knowl.-Based Syst. 89, 2015
  mark: checked
  evaluations: N
  departures: A moth's distance is to the flame that it circles, as in the paper; the author's program measures it to the moth's own flame. It is per coordinate, though Emary and Zawbaa say Euclidean (optimizer.distance=printed).
method: moth_flame.MothFlame
population: 8
iterations: 70
