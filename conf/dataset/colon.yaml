about:
  summary: Colon tumour or normal tissue from gene expression
  credit: The scikit-feature collection (Li et al. 2018)
  source: the scikit-feature collection
  remarks: Discretised to three levels.
shape: [62, 2000]
classes: 2
checksum: "b93b602c88f567ea"
file: colon.mat
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [-1, 1]
