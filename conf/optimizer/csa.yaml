about:
  label: CSA
  summary: Crow search algorithm
  citation: Askarzadeh, Comput. Struct. 169, 2016
  mark: checked
  evaluations: N
  departures: None known.
method: crow.Crow
population: 30
iterations: 1000
