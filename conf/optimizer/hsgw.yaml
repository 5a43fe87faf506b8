about:
  label: HSGW
  summary: Serial hybrid of grey wolves and whales
  citation: Mafarja et al., Cogn. Comput. 12, 2020
  mark: reconstructed
  evaluations: N
  departures: Our reading of a third party's program; a wolf move, a whale move, then the sigmoid of the position sets the bits. That set rule turns positions 0 and 1 into chances of only 0.5 and 0.73, which leaves the method near random search.
method: wolf_whale.WolfWhale
transfer: s2
population: 20
iterations: 100
switch: serial
