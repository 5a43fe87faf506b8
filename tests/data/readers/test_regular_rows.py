"""Arrow's reading of regular rows never differs from the reading row by row."""

import numpy as np
import pytest

from fsbench.basics.errors import InputError
from fsbench.data.readers import delimited

CELLS = [
    *("", "?", "NA", "nan", "NAN", "null", "None", "-", " ", "\xa0", "inf", "1e999", "0x1F", "1_0", "+3", "007", "-0"),
    *(
        " 2.5",
        "2.5 ",
        "1.234",
        '"1,5"',
        '"4"',
        '""',
        ' "4"',
        '"a ""b"""',
        'a"b',
        '"a"b',
        '"a\nb"',
        '"open',
        "Total",
        "é",
    ),
]
LINES = ["", "{0}{0}{0}", "Source: us", "Total{0}1{0}2{0}", "note{0}{0}{0}", "1{0}2{0}3{0}4{0}5", "NA{0}NA{0}NA{0}NA"]


def outcome(load, text, settings):
    try:
        table = load(text, **settings)
    except InputError as error:
        return str(error)
    return table.checksum, table.classes, table.notes


def test_both_readings_agree_on_files_with_odd_cells_and_rows(load, monkeypatch):
    read, taken = delimited.read_regular_rows, []
    for seed in range(250):
        rng = np.random.default_rng(seed)
        sep = rng.choice([",", ",", "\t", ";"])
        rows = [[f"{rng.normal():.3f}", str(n % 5), "uv"[n % 3 == 0], str(n % 2)] for n in range(rng.choice([14, 120]))]
        for _ in range(rng.integers(3)):
            rows[rng.choice([0, 5, -2, -1])][rng.integers(4)] = rng.choice(CELLS)
        lines = [sep.join(row) for row in [["a", "b", "c", "class"], *rows]]
        if rng.random() < 0.4:
            lines.insert(rng.choice([0, 1, 7, len(lines)]), rng.choice(LINES).format(sep))
        end = rng.choice(["\n", "\r\n", "\r"])
        text = end.join(lines) + end * int(rng.integers(3))
        settings = [{}, {"groups": "b"}, {"keep": ["class", "a"]}][seed % 3]
        monkeypatch.setattr(delimited, "read_regular_rows", lambda *given: taken.append(read(*given)) or taken[-1])
        by_arrow = outcome(load, text, settings)
        monkeypatch.setattr(delimited, "read_regular_rows", lambda *given: None)
        assert by_arrow == outcome(load, text, settings), seed
    assert 100 < sum(sheet is not None for sheet in taken) < len(taken)


@pytest.mark.parametrize("sep", [",", ";", "\t", " "])
def test_long_lines(load, sep):
    X = np.random.default_rng(0).normal(size=(12, 400))
    lines = [
        [*(f'"a, b {j}"' for j in range(400)), "class"],
        *([*map(str, row), "pq"[n % 2]] for n, row in enumerate(X)),
    ]
    text = "Title\n" + "\n".join(map(sep.join, lines))
    assert np.array_equal(load(text.replace(".", ",") if sep == ";" else text, "t.txt").X, X)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_large_file_with_one_late_accent(load, encoding):
    rows = "1.5,a\n2.5,b\n" * 2_000
    assert load(f"x,class\n{rows}1.5,é\n{rows}".encode(encoding)).classes == ("a", "b", "é")
