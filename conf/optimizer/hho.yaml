about:
  label: HHO
  summary: Harris hawks optimization
  citation: Heidari et al., Future Gener. Comput. Syst. 97, 2019
  mark: checked
  evaluations: N, plus 1 or 2 per dive
  departures: Lévy flights are unscaled, as in the authors' program (the paper has optimizer.levy_scale=0.01); all hawks move at once; dives are clipped to the box.
method: harris_hawks.HarrisHawks
population: 20
iterations: 100
