about:
  label: mRMR
  summary: The best prefix of the ranking by relevance less mean redundancy
  citation: Peng, Long and Ding, IEEE Trans. Pattern Anal. Mach. Intell. 27, 2005
  mark: recalled
  evaluations: up to 500 in all
  departures: Numbers are cut into 10 equally full bins; places after the 100th follow the criterion as it then stands.
method: information.MinimumRedundancy
