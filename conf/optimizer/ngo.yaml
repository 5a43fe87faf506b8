about:
  label: NGO
  summary: Northern goshawk optimization
  citation: Dehghani, Hubálovský and Trojovský, IEEE Access 9, 2021
  mark: checked
  evaluations: 2N
  departures: None known.
method: goshawk.Goshawk
population: 30
iterations: 1000
