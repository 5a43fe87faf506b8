"""From stored runs to numbers: samples, statistics, verdicts and the recommendation."""
