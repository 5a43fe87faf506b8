import numpy as np
import pandas as pd
import pytest

from fsbench.basics.errors import InputError
from fsbench.data.user import load_table


@pytest.fixture
def patients():
    """Forty rows of whole numbers, full-precision floats and text with missing values, booleans and a label."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "âge": rng.integers(20, 80, 40),
            "weight": rng.normal(70, 10, 40),
            "income": rng.uniform(500, 9000, 40).round(2),
            "city": rng.choice(["Zürich", "Orléans", "New York"], 40),
            "smoker": rng.random(40) < 0.5,
            "class": rng.choice(["well", "sick"], 40),
        }
    )
    frame.loc[[3, 17], "weight"] = np.nan
    frame.loc[5, "city"] = None
    return frame


@pytest.fixture
def load(tmp_path):
    """Saves text, bytes or a frame under a name and reads it back."""

    def load(content, name="t.csv", **settings):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_table(str(tmp_path / name), **settings)

    return load


@pytest.fixture
def refusal(load):
    """The one line with which `load` refuses."""

    def refusal(*args, **settings):
        with pytest.raises(InputError) as caught:
            load(*args, **settings)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return refusal
