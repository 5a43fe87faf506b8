"""Steps that several optimizers share."""
