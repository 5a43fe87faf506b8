"""Blanks, stated marks and inferred codes."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from fsbench.data.in_memory import table_from_arrays
from fsbench.data.user import load_table

N = 300
DRAWS = {
    "normal": lambda rng: rng.normal(size=N),
    "readings": lambda rng: rng.uniform(600, 2000, N).round(),
    "ages": lambda rng: rng.integers(18, 90, N),
    "answers": lambda rng: rng.integers(1, 6, N),
    "flags": lambda rng: rng.integers(2, size=N),
    "pounds": lambda rng: rng.normal(180, 40, N).round(),
    "incomes": lambda rng: rng.lognormal(9, 1.2, N).round() * (rng.random(N) < 0.8),
    "prices": lambda rng: rng.choice([9, 19, 29], N),
    "years": lambda rng: rng.integers(90, 93, N),
    "signal": lambda rng: rng.integers(-90, -40, N),
}


def rows_with(column, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({"noise": rng.normal(size=N), "v": column, "y": rng.integers(2, size=N)})


def planted(kind, values, seed):
    column = DRAWS[kind](np.random.default_rng(seed + 10)).astype(float)
    column[:24] = np.resize(values, 24)
    return column


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("kind", "codes"),
    [
        ("normal", [-999]),
        ("normal", [-999, 9999]),
        ("normal", [np.float32(999.9)]),
        ("normal", [1e20]),
        ("readings", [-200]),
        ("ages", [-1]),
        ("ages", [999]),
        ("answers", [97, 98, 99]),
        ("answers", [-9, -8]),
        ("flags", [99]),
        ("pounds", [999]),
        ("incomes", [-9]),
    ],
)
def test_an_implausible_code_is_missing(kind, codes, seed):
    column = planted(kind, codes, seed)
    table = load_table(rows_with(column))
    assert_array_equal(table.X[:, 1], np.r_[np.full(24, np.nan), column[24:]])
    assert any(note.startswith(f"read {codes[0]:.6g} as a missing value in 'v'") for note in table.notes)
    assert_array_equal(table.reading.encode(pd.DataFrame({"v": [codes[0], 1]}), ["v"]), [[np.nan], [1]])
    for keys in ({"missing": ["none"]}, {"keep": ["v"]}, {"infer": False}):
        assert_array_equal(load_table(rows_with(column), **keys).X[:, 1], column)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("readings", 0),
        ("ages", 99),
        ("years", 99),
        ("flags", -1),
        ("incomes", 999999),
        ("incomes", 5e6),
        ("prices", 99),
        ("signal", -200),
    ],
)
def test_zeros_limits_and_top_codes_are_values(kind, value, seed):
    column = planted(kind, [value], seed)
    if value == 999999:
        column = np.minimum(60 * column, value)
    assert_array_equal(load_table(rows_with(column)).X[:, 1], column)


def test_in_doubt_the_value_is_kept_and_named():
    table = load_table(rows_with(planted("answers", [9], 0)))
    assert (table.X[:24, 1] == 9).all() and table.notes[0].endswith("add missing=9")


def test_a_code_that_is_certain_in_one_column_need_not_recur_in_another():
    rows = rows_with(planted("readings", [-200], 0))
    rows.loc[5, "noise"] = -200
    assert np.flatnonzero(np.isnan(load_table(rows).X[:, 0])).tolist() == [5]


def test_rows_with_a_code_for_a_target_are_left_out():
    rows = rows_with(DRAWS["ages"](np.random.default_rng(1))).assign(y=planted("normal", [-999], 0))
    for table in (load_table(rows), table_from_arrays(rows[["noise", "v"]], rows.y)):
        assert_array_equal(table.y, rows.y[24:])
        assert table.source_rows.tolist() == list(range(25, N + 1))
    assert len(table_from_arrays(rows[["noise", "v"]], rows.y, as_given=True).y) == N


def test_stray_text_is_reported_for_all_columns_and_can_be_named(load, refusal):
    rows = rows_with(planted("ages", [50], 0)).astype({"v": object, "noise": object})
    rows.loc[3, "noise"], rows.loc[[4, 8], "v"] = "n.d.", ["BDL", "bdl"]
    message = refusal(rows)
    assert "'noise', row 5: 'n.d.'" in message and "'BDL' in column 'v'" in message and "missing=bdl,n.d.;" in message
    assert np.argwhere(np.isnan(load(rows, missing=["bdl", "n.d."]).X)).tolist() == [[3, 0], [4, 1], [8, 1]]


@pytest.mark.parametrize("form", ["frame", "points", "commas"])
def test_a_stated_number_matches_however_it_is_written_but_spares_a_binary_target(load, form):
    rows = rows_with(planted("readings", [0], 0) / 8)
    text = rows.to_csv(index=False, **({"sep": ";", "decimal": ","} if form == "commas" else {}))
    table = load_table(rows, missing=["0"]) if form == "frame" else load(text, missing=["0"])
    assert np.isnan(table.X[:, 1]).tolist() == [True] * 24 + [False] * (N - 24)


@pytest.mark.parametrize("tick", ["yes", 1.0])
def test_a_blank_is_a_level_of_a_tick_box(tick):
    ticked = np.arange(N) % 3 == 0
    table = load_table(rows_with(pd.Series([tick] * N).where(ticked)))
    assert table.categorical.tolist() == [False, True] and (table.X[:, 1] == ~ticked).all()
    assert table.reading.encode(pd.DataFrame({"v": [None, tick]}), ["v"]).tolist() == [[1], [0]]


def test_gaps_change_the_checksum_only_where_there_are_any():
    whole, gappy = rows_with(planted("normal", [0], 0)), rows_with(planted("normal", [np.nan], 0))
    assert load_table(whole).checksum == load_table(whole, infer=False).checksum
    assert load_table(gappy).checksum != load_table(gappy, infer=False).checksum
