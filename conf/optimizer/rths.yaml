about:
  label: RTHS
  summary: Ring-theory harmony search
  citation: Ahmed, Ghosh, Singh, Geem and Sarkar, IEEE Access 8, 2020
  mark: checked
  evaluations: 2N
  departures: N and T are those of the CDMO study; the first author's program uses 5 and 30, and reports the best of 20 runs.
method: harmony.RingHarmony
