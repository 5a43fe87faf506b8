about:
  label: WOA
  summary: Whale optimization algorithm
  citation: Mirjalili and Lewis, Adv. Eng. Softw. 95, 2016
  mark: checked
  evaluations: N
  departures: The spiral's range follows the authors' program; all whales move at once.
method: whale.Whale
population: 20
iterations: 100
