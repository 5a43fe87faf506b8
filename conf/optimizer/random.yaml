about:
  label: Random search
  summary: Uniform random candidates
  citation: None
  mark: ours
  evaluations: N
  departures: None.
method: random_search.RandomSearch
