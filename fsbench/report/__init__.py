"""Tables, figures and pages, from the numbers that `fsbench.analysis` gives."""
