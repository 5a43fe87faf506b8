about:
  label: UniBFS
  summary: One subset that gains a column or loses a uniform number of them
  citation: Ahadzadeh et al., Swarm Evol. Comput., 101715, 2024
  mark: checked
  evaluations: '1'
  departures: The authors compare on the error alone (fitness=error_only). Their 2,000 and 500 evaluations before and during pruning are a third and a twelfth of the budget here, and every evaluation is counted.
method: one_solution.UniBfs
