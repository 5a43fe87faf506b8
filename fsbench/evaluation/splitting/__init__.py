"""Which rows train a model and which test it, and how they are imputed and scaled."""
