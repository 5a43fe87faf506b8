about:
  label: F-score
  summary: Filter by Fisher score
  citation: Duda, Hart and Stork, Pattern Classification, 2001
  mark: recalled
  evaluations: 1 in all
  departures: Keeps the better half of the columns.
method: variance_filters.FisherScore
