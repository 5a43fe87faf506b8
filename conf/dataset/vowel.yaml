about:
  summary: Eleven spoken English vowels
  credit: UCI Machine Learning Repository, Connectionist Bench (Vowel Recognition - Deterding Data)
  source: mafese 0.1.2
shape: [990, 10]
classes: 11
checksum: "8840fa09ab462828"
