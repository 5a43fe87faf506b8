about:
  label: Hill climbing
  summary: Bit-flip hill climbing with restarts
  citation: None
  mark: ours
  evaluations: '1'
  departures: Takes the first flip that improves, in a random order of the columns.
method: local_search.HillClimbing
