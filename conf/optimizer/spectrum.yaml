about:
  label: Spectrum
  summary: Spectral filter (SPEC), which uses no labels
  citation: Zhao and Liu, ICML 2007
  mark: recalled
  evaluations: 1 in all
  departures: Keeps the better half of the columns, the smoothest first; the graph joins at most 4,000 sampled rows.
method: variance_filters.Spectrum
