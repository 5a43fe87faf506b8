about:
  label: SparseEA
  summary: The front of error against size, guided by each column's own error
  citation: Tian, Zhang, Wang and Jin, IEEE Trans. Evol. Comput. 24, 2020
  mark: checked
  evaluations: N, after d to grade the columns
  departures: Returns the front's lowest error. With a budget of d or less it scores only single columns, in random order, and its extras hold ended_while_grading.
method: sparse_ea.SparseEa
