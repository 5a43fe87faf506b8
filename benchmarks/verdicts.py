"""How often the default command finds a signal: `python -m benchmarks.verdicts [KIND ...]`.

Tables of random labels should have none, and those of the planted families should have one. For the latter, the last
columns count the true and the other columns among those recommended.
"""

import argparse
from collections.abc import Callable

import numpy as np
import pandas as pd

import fsbench
from benchmarks import leaks, planted

RANDOM: dict[str, Callable[[leaks.Rng], pd.DataFrame]] = {
    "narrow": lambda rng: leaks.frame(rng.normal(size=(300, 10)), rng.integers(2, size=300)),
    "wide": lambda rng: leaks.frame(rng.normal(size=(100, 1000)), rng.integers(2, size=100)),
    "continuous": lambda rng: leaks.frame(rng.normal(size=(300, 20)), rng.lognormal(size=300)),
    **{kind: leaks.KINDS[kind] for kind in ("visits", "subjects", "oversampled", "daily", "daily_continuous", "walks")},
    "few_rows": lambda rng: leaks.frame(rng.normal(size=(16, 20)), np.arange(16) % 2),
    "survival": lambda rng: leaks.frame(
        rng.normal(size=(300, 20)), rng.exponential(size=300), event=rng.random(300) < 0.6
    ),
}
IN_TIME = "daily_planted"  # A time series in which one column does follow the target.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", help=", ".join([*RANDOM, IN_TIME, *planted.FAMILIES]))
    parser.add_argument("--tables", type=int, default=20)
    options = parser.parse_args()
    print(f"{'kind':<18}{'signal':>8}{'of':>5}{'true':>8}{'others':>8}")
    for kind in options.kinds or [*RANDOM, IN_TIME, *planted.FAMILIES]:
        signals, found = 0, []
        for seed in range(options.tables):
            if kind in RANDOM:
                frame = RANDOM[kind](np.random.default_rng([seed, *kind.encode()]))
            elif kind == IN_TIME:
                frame = leaks.planted(leaks.daily(rng := np.random.default_rng(seed)), rng)
            else:
                frame = leaks.frame(*(table := planted.planted(kind, seed))[:2])
            result = fsbench.select(frame, "y", event="event" if "event" in frame else None, n_jobs=1, verbose=False)
            signals += bool(result.signal)
            if kind in planted.FAMILIES:
                found.append(table.found(np.array([int(name[1:]) for name in result.columns], dtype=int)))
        counts = "".join(f"{mean:>8.2f}" for mean in np.mean(found, axis=0)) if found else ""
        print(f"{kind:<18}{signals:>8}{options.tables:>5}{counts}", flush=True)


if __name__ == "__main__":
    main()
