"""The page about a user's table."""

import numpy as np
import pandas as pd
import pytest

import fsbench


@pytest.mark.parametrize(
    ("labels", "figures"),
    [
        (True, {"shapes", "size", "frequencies", "roc", "confusion"}),
        (False, {"shapes", "size", "frequencies", "predicted"}),
    ],
)
def test_the_page_names_the_table_and_draws_what_suits_its_target(tmp_path, labels, figures):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 4)), columns=["$a$", "<b>", "c", "d"])
    total = frame["$a$"] + frame["<b>"]
    frame.assign(outcome=total > 0 if labels else total).to_csv(tmp_path / "ward.csv", index=False)
    page = fsbench.select(tmp_path / "ward.csv", "outcome", repeats=3, n_jobs=1, verbose=False).report(tmp_path / "out")
    text = page.read_text(encoding="utf-8")
    assert "<h1>ward: which columns predict outcome?</h1>" in text and "2 of 4 columns predict outcome" in text
    assert "$a$, &lt;b&gt;" in text and "120 rows and 4 columns were used" in text
    assert {path.name for path in (tmp_path / "out/figures").iterdir()} == {f"{name}.png" for name in figures}
