about:
  label: SFFS
  summary: Sequential floating forward selection
  citation: Pudil, Novovičová and Kittler, Pattern Recognit. Lett. 15, 1994
  mark: recalled
  evaluations: about d per column added
  departures: Stops 20 columns past the size of its best subset; ties fall at random.
method: local_search.FloatingForward
