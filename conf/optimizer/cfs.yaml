about:
  label: CFS
  summary: Correlation-based filter with forward best-first search
  citation: Hall, PhD thesis, University of Waikato, 1999
  mark: recalled
  evaluations: 1 in all
  departures: Numbers are cut into 10 equally full bins.
method: information.CorrelationSubset
