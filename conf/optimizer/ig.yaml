about:
  label: IG
  summary: Filter by information gain
  citation: Quinlan, Mach. Learn. 1, 1986
  mark: recalled
  evaluations: 1 in all
  departures: Keeps the better half of the columns; numbers are cut into 10 equally full bins.
method: information.InformationGain
