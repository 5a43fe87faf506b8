about:
  summary: The compiled model that suits the search's rows, chosen anew in each run
model: auto
