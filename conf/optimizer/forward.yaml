about:
  label: Forward selection
  summary: Sequential forward selection
  citation: Whitney, IEEE Trans. Comput. 20, 1971
  mark: recalled
  evaluations: up to 50 per column added
  departures: Of more than 50 columns, each step scores the 50 that would add most to a least-squares fit; stops 20 columns past the size of its best subset; ties fall at random.
method: forward.Forward
