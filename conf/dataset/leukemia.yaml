about:
  summary: Two types of leukemia from gene expression
  credit: The scikit-feature collection (Li et al. 2018)
  source: the scikit-feature collection
  remarks: Discretised to three levels.
shape: [72, 7070]
classes: 2
checksum: "4bf72d5c86bfc339"
file: leukemia.mat
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [-1, 1]
