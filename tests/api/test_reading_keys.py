"""The keys for reading reach the table, and what it learns reaches the answer."""

import numpy as np
import pandas as pd

import fsbench


def test_a_tick_box_a_blank_a_code_and_a_mark_are_all_read():
    rng = np.random.default_rng(0)
    x, ticked, blank = rng.normal(size=(400, 3)), rng.random(400) < 0.4, rng.random(400) < 0.3
    rows = pd.DataFrame(
        {
            "box": np.where(ticked, "yes", None),
            "score": np.where(blank, "nd", x[:, 0].round(2).astype(str)),
            "sales": np.exp(1.5 * x[:, 1]),
            "noise": x[:, 2],
            "w": rng.uniform(0.5, 2, 400),
        }
    )
    rows["y"] = 8 * ticked + 8 * blank + rows.sales + rng.normal(0, 0.1, 400)
    rows.loc[:19, "y"] = -999
    keys = {"missing": "nd", "weights": "w", "regressor": "ridge", "repeats": 3, "n_jobs": 1}
    result = fsbench.select(rows, verbose=False, **keys)
    assert list(result.columns) == ["box", "score", "sales"] and result.score > 0.98
