about:
  label: FCBF
  summary: Fast correlation-based filter
  citation: Yu and Liu, ICML 2003
  mark: recalled
  evaluations: 1 in all
  departures: Numbers are cut into 10 equally full bins; one column is kept even if none is relevant.
method: information.FastCorrelation
