about:
  label: AVOA
  summary: African vultures optimization algorithm
  citation: Abdollahzadeh, Gharehchopogh and Mirjalili, Comput. Ind. Eng. 158, 2021
  mark: checked
  evaluations: N
  departures: A divisor of 0 becomes the machine epsilon; a beaten leader is demoted.
method: vultures.Vultures
population: 30
iterations: 1000
