about:
  summary: Party from the 1984 votes in the US House, 300 rows
  credit: UCI Machine Learning Repository, Congressional Voting Records
  source: mafese 0.1.2
shape: [300, 16]
classes: 2
checksum: "4e1b7d4c028cc3ca"
