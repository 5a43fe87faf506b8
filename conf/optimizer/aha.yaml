about:
  label: AHA
  summary: Artificial hummingbird algorithm
  citation: Zhao, Wang and Mirjalili, Comput. Methods Appl. Mech. Eng. 388, 2022
  mark: checked
  evaluations: N, plus 1 every 2N iterations
  departures: None known.
method: hummingbird.Hummingbird
population: 30
iterations: 1000
