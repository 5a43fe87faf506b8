about:
  label: NSGA-II
  summary: The front of error against subset size
  citation: Deb, Pratap, Agarwal and Meyarivan, IEEE Trans. Evol. Comput. 6, 2002
  mark: recalled
  evaluations: N
  departures: Returns the front's lowest error, ties going to fewer columns; the NBBA paper does not say which point it shows.
method: nsga2.Nsga2
