about:
  label: Anneal
  summary: Simulated annealing from a ranking of the columns
  citation: None
  mark: ours
  evaluations: '24'
  departures: May return a scored subset other than its best; optimizer.returns=best turns that off.
method: anneal.Anneal
iterations: 100
first_temperature: 0.3
last_temperature: 0.07
returns: consensus
