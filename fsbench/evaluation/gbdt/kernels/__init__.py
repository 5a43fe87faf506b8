"""The compiled part of boosting: `entry` asks one of the `losses` for gradients, and `growing` for a tree."""
