about:
  label: SCAOA
  summary: Archimedes optimization with sine and cosine steps
  citation: Neggaz, Neggaz and Fizazi, Neural Comput. Appl. 35, 2023
  mark: reconstructed
  evaluations: N
  departures: From the abstract; the sine or cosine replaces the sign in the last stage; the rescaled acceleration is the one kept; all agents move at once.
method: archimedes.SineCosineArchimedes
population: 30
iterations: 1000
