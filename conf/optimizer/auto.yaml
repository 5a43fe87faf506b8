about:
  label: auto
  summary: Annealing from a ranking of the columns for k-NN accuracy; for any other model or metric, a short list from least squares
  citation: None
  mark: ours
  evaluations: '24'
  departures: May return a scored subset other than its best; optimizer.returns=best turns that off.
method: auto.Auto
iterations: 100
first_temperature: 0.3
last_temperature: 0.07
returns: consensus
