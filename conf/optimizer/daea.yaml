about:
  label: DAEA
  summary: The front of error against size, with similar subsets thinned out
  citation: Xu, Xue and Zhang, IEEE Trans. Evol. Comput. 25, 2021
  mark: checked
  evaluations: at most N
  departures: Returns the front's lowest error. An objective that is the same for all agents does not count in choosing neighbours.
method: daea.Daea
