"""Random generators named by what they are for, so that no result depends on the order of jobs."""

import hashlib
import json

import numpy as np


def generator(*parts: str | int) -> np.random.Generator:
    digest = hashlib.sha256(json.dumps(parts).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16], "little"))
