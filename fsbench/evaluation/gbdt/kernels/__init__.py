"""The compiled part of boosting: `fitting` calls a loss for gradients, and `growing` for a tree."""
