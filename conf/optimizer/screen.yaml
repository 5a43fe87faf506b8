about:
  label: Screen
  summary: Least squares proposes a subset of each size, and the model decides among them
  citation: None
  mark: ours
  evaluations: A few dozen in all
  departures: May return a scored subset other than its best; optimizer.returns=best turns that off.
method: screen.Screen
returns: consensus
