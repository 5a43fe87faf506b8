about:
  summary: Newsgroup posts on religion or atheism from word counts
  credit: The scikit-feature collection (Li et al. 2018)
  source: the scikit-feature collection
shape: [1427, 4322]
classes: 2
checksum: "132bda7b7baa12be"
file: RELATHE.mat
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [1, 2]
