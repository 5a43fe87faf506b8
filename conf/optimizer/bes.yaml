about:
  label: BES
  summary: Bald eagle search on bit strings
  citation: Alsattar, Zaidan and Zaidan, Artif. Intell. Rev. 53, 2020
  mark: checked
  evaluations: 3N
  departures: Positions are bits, set by the transfer function of the unclipped move; no agent skips the second stage. Our set rule makes a fair coin of a bit that does not move, which leaves the method near random search.
method: bald_eagle.BaldEagle
transfer: s2
