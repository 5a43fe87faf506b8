about:
  label: All features
  summary: Every column, with no search
  citation: None
  mark: ours
  evaluations: 1 in all
  departures: Under max_features, that many columns at random.
method: enumeration.AllFeatures
