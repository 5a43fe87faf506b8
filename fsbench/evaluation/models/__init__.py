"""What a model is, which backend evaluates it, and the backend that refits any scikit-learn estimator."""
