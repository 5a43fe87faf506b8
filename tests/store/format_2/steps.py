def flipped(mask, rng):
    return mask ^ (rng.random(len(mask)) < 2 / len(mask))
