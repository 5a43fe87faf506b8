about:
  summary: Party from the 1984 votes in the US House
  credit: UCI Machine Learning Repository, Congressional Voting Records
  source: mafese 0.1.2
  remarks: One row short of the usual 435.
shape: [434, 16]
classes: 2
checksum: "57973a1c6ec25b0c"
