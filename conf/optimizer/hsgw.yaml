about:
  label: HSGW
  summary: Serial hybrid of grey wolves and whales
  citation: Mafarja et al., Cogn. Comput. 12, 2020
  mark: reconstructed
  evaluations: N
  departures: Our reading of a third party's program; a wolf move, a whale move, then the sigmoid of the position sets the bits.
method: wolf_whale.WolfWhale
transfer: s2
population: 20
iterations: 100
switch: serial
