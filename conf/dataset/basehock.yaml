about:
  summary: Newsgroup posts on baseball or hockey from word counts
  credit: The scikit-feature collection (Li et al. 2018)
  source: the scikit-feature collection
shape: [1993, 4862]
classes: 2
checksum: "7ef847827e0597e3"
file: BASEHOCK.mat
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [1, 2]
