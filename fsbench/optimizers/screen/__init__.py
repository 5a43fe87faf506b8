"""`screen`: least squares proposes a few subsets, and the model scores them."""
