defaults:
  - dataset: sonar
  - optimizer: auto
  - chaotic_map: null  # An optimizer brings its own.
  - transfer: null  # Likewise.
  - fitness: standard
  - protocol: nested
  - classifier: knn
  - study: null
  - _self_

repeats: 30
seed: 0
budget: null  # Evaluations per run. null: the optimizer's own iterations.
max_features: null
max_rows: null

data: null
target: null
groups: null
drop: []
keep: []

plugin: null
n_jobs: null  # null: all cores.
cluster: null
runs_dir: runs
reports_dir: reports
archives_dir: reports  # A study takes the runs that it lacks from the archives here. null: it runs them.
data_dir: null
