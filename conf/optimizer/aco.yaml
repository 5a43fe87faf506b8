about:
  label: ACO
  summary: Ant colony optimization on pairs of columns
  citation: Dorigo, Maniezzo and Colorni, IEEE Trans. Syst. Man Cybern. B 26, 1996; Aghdam et al., Expert Syst. Appl. 36, 2009
  mark: recalled
  evaluations: N
  departures: The form of Jingwei Too's MATLAB library, as the CDMO paper describes none. Refuses more than 2,500 columns.
method: ants.AntColony
