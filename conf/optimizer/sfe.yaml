about:
  label: SFE
  summary: One subset that loses ever smaller batches of columns
  citation: Ahadzadeh et al., IEEE Trans. Evol. Comput. 27, 2023
  mark: checked
  evaluations: '1'
  departures: Checked against edited copies of the authors' programs, which disagree on ties; we accept them. The authors compare on the error alone (fitness=error_only). A full subset that would be emptied loses one column.
method: one_solution.Sfe
