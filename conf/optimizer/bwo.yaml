about:
  label: BWO
  summary: Beluga whale optimization on bit strings
  citation: Zhong, Li and Meng, Knowl.-Based Syst. 251, 2022
  mark: checked
  evaluations: about 1.1N
  departures: Positions are bits, set by the transfer function of the unclipped move; every coordinate swims; partners are read at the start of a pass. Our set rule makes a fair coin of a bit that does not move, which leaves the method near random search.
method: beluga.Beluga
transfer: s2
