"""Update rules, chaotic maps and transfer functions."""
