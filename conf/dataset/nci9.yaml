about:
  summary: Nine types of cancer cell line from gene expression
  credit: The scikit-feature collection (Li et al. 2018)
  source: the scikit-feature collection
  remarks: Discretised to three levels.
shape: [60, 9712]
classes: 9
checksum: "db3dac3beab76649"
file: nci9.mat
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [1, 2, 3, 4, 5, 6, 7, 8, 9]
