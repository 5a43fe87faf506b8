about:
  label: Exhaustive
  summary: Every subset, smallest first
  citation: None
  mark: ours
  evaluations: 2^d − 1 in all
  departures: Refuses more subsets than 20 columns have; max_features lowers their number. A smaller budget cuts it short, and the run's extras then say complete = false.
method: enumeration.Exhaustive
