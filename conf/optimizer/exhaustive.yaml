about:
  label: Exhaustive
  summary: Every subset, smallest first
  citation: None
  mark: ours
  evaluations: 2^d − 1 in all
  departures: Refuses more subsets than 20 columns have; max_features lowers their number. A budget below their number is refused too.
method: enumeration.Exhaustive
