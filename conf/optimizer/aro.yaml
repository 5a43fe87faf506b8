about:
  label: ARO
  summary: Artificial rabbits optimization
  citation: Wang, Cao, Zhang, Mirjalili and Zhao, Eng. Appl. Artif. Intell. 114, 2022
  mark: checked
  evaluations: N
  departures: The number of coordinates that move is rounded up; the Python program rounds it down.
method: rabbits.Rabbits
population: 20
iterations: 100
