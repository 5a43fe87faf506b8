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


def test_the_page_of_survival_times_has_hazard_ratios_and_risk_groups(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 4)), columns=[*"abcd"]).assign(dead=rng.random(300) < 0.7)
    frame["days"] = rng.exponential(np.exp(-frame.a))
    result = fsbench.select(frame, "days", event="dead", force=["b"], repeats=5, n_jobs=1, verbose=False)
    assert result.adds_to_forced and result.interval[0] > 0.6 and result.effects.direction.a == "rises"
    assert np.corrcoef(result.predict(frame), frame.a)[0, 1] > 0.95
    assert "fitted after selection are too large" in result.report(tmp_path).read_text(encoding="utf-8")
    ratios = pd.read_csv(tmp_path / "tables/hazard_ratios.csv", index_col=0)["Hazard ratio"]
    assert ratios.a == pytest.approx(np.e, rel=0.2) and (tmp_path / "figures/survival.png").is_file()
