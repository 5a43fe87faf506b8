"""Headers of several rows, and lines that are quoted whole."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from fsbench.basics.errors import InputError
from fsbench.data.opening import read_source


def answers(seed, kinds):
    rng = np.random.default_rng(seed)
    draw = {
        "id": lambda n: f"R_{rng.integers(10**9):x}",
        "serial": lambda n: 900_000 + 43 * n,
        "rating": lambda n: int(rng.integers(1, 6)),
        "choice": lambda n: str(rng.choice(["Yes", "No"])),
    }
    return [[draw.get(k, lambda n, k=k: str(rng.choice([k, ""])))(n) for k in kinds.split()] for n in range(60)]


def text(rows, **options):
    buffer = io.StringIO()
    csv.writer(buffer, **options).writerows(rows)
    return buffer.getvalue()


@pytest.fixture(params=["csv", "xlsx"])
def read(request, tmp_path):
    def read(rows, **settings):
        path = tmp_path / f"t.{request.param}"
        if request.param == "csv":
            path.write_text(text(rows), encoding="utf-8", newline="")
        else:
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
        return read_source(path, **settings)[1]

    return read


# The header's rows, what the columns hold, and the names to expect.
SURVEYS = {
    "one word under each question": (
        ["Who,Bike?,Cook?,Cycle?", ",Antwort,Antwort,Antwort"],
        "serial choice choice choice",
        "Who,Bike?,Cook?,Cycle?",
    ),
    "a question with parts": (
        ["Who,Bike?,Rate,,,,,Member", ",Response,a,b,c,d,e,Response"],
        "serial choice rating rating rating rating rating choice",
        "Who,Bike?,Rate - a,Rate - b,Rate - c,Rate - d,Rate - e,Member",
    ),
    "two questions with the same parts": (
        ["Who,Now,,Then,,Member", ",a,b,a,b,"],
        "id rating rating rating rating choice",
        "Who,Now - a,Now - b,Then - a,Then - b,Member",
    ),
    "boxes that repeat their names": (
        ["Who,Own,,,Member,Cook?", ",Car,Bike,Boat,Response,Response"],
        "serial Car Bike Boat choice choice",
        "Who,Own - Car,Own - Bike,Own - Boat,Member,Cook?",
    ),
    "years as parts": (
        ["Who,Rank,,,Member", ",2019,2020,2021,"],
        "id rating rating rating choice",
        "Who,Rank - 2019,Rank - 2020,Rank - 2021,Member",
    ),
    "codes, questions and keys": (
        ["Id,Finished,Q1,Q2", "Its id,Finished,How far\nis it?,Do you?", '{"I":"_id"},{"I":"f"},{"I":"1"},{"I":"2"}'],
        "id choice rating rating",
        "Id,Finished,Q1,Q2",
    ),
    "codes and questions over text": (
        ["Id,Q1,Q2,Q3", "Its id,Bike?,Cook?,Cycle?"],
        "id choice choice choice",
        "Id,Q1,Q2,Q3",
    ),
    "units": (["age,dose,class", "years,mg,text"], "rating rating choice", "age,dose,class"),
    "groups above": (["body,,,outcome", "a,b,c,class"], "rating rating rating choice", "a,b,c,class"),
}


@pytest.mark.parametrize("name", SURVEYS)
@pytest.mark.parametrize("title", [[], [["Wave 2"], []]])
def test_a_header_of_several_rows(read, name, title):
    top, kinds, names = SURVEYS[name]
    for seed in range(3):
        rows = [*title, *(line.split(",") for line in top), *answers(seed, kinds)]
        for sheet in read(rows), read(rows, header_rows=len(top)):
            assert (sheet.names, len(sheet.rows)) == (names.split(","), 60)


def test_any_row_of_the_header_finds_a_column(load):
    top, kinds, _ = SURVEYS["a question with parts"]
    table = load("\n".join(top) + "\n" + text(answers(0, kinds)), target="member", drop=["c"])
    assert table.classes == ("No", "Yes") and "Rate - c" not in table.columns and "Rate - d" in table.columns


@pytest.mark.parametrize("kinds", ["choice choice choice", "rating choice choice"])
def test_files_joined_end_to_end(read, kinds):
    header = ["a", "b", "class"]
    sheet = read([header, *answers(0, kinds), header, *answers(1, kinds)])
    assert (sheet.names, len(sheet.rows), sheet.notes) == (header, 120, ["skipped row 62: the header again"])


def test_a_blank_row_within_the_header(read):
    top, kinds, names = SURVEYS["codes, questions and keys"]
    sheet = read([top[0].split(","), [], *(line.split(",") for line in top[1:]), *answers(0, kinds)])
    assert (sheet.names, len(sheet.rows)) == (names.split(","), 60)


def test_an_unclear_second_row_is_asked_about(read):
    rows = [["Who", "Member"], ["Name", "Maybe"], *answers(0, "id choice")]
    with pytest.raises(InputError, match=r"row 2 is unlike .* header_rows=2 .* header_rows=1"):
        read(rows)
    assert [len(read(rows, header_rows=n).rows) for n in (0, 1, 2)] == [62, 61, 60]


def test_a_first_row_of_data_never_joins_the_header(tmp_path):
    for seed in range(100):
        rng = np.random.default_rng(seed)
        kinds = [
            lambda rng: rng.zipf(1.5, 40).astype(str) + "th",
            lambda rng: np.where(rng.random(40) < 0.3, "nd", rng.normal(size=40).round(2).astype(str)),
            lambda rng: np.where(rng.random(40) < 0.5, "", "ticked"),
        ]
        frame = pd.DataFrame({f"c{j}": kinds[rng.integers(3)](rng) for j in range(rng.integers(1, 7))})
        frame.assign(y=rng.choice(["p", "q"], 40)).to_csv(tmp_path / "t.csv", index=False)
        assert len(read_source(tmp_path / "t.csv")[1].rows) == 40, seed


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize(("inner", "outer"), [",,", ",;", ";,", ";;"])
def test_lines_quoted_whole(load, quoting, inner, outer):
    rows = [["a", "b", "class"], *([n % 7 + 0.5, n % 5, n % 2] for n in range(20))]
    lines = text(rows, delimiter=inner, quoting=quoting).splitlines()
    table = load(text(([line] for line in lines), delimiter=outer))
    assert (table.columns, table.X.tolist()) == (("a", "b"), [row[:2] for row in rows[1:]])


@pytest.mark.parametrize(("content", "cells"), [("a,b\n1.5,x\n", ["1.5"]), ("a\n1,5\n2,5\n", ["1,5", "2,5"])])
def test_one_row_or_one_column(tmp_path, content, cells):
    (tmp_path / "t.csv").write_text(content)
    sheet = read_source(tmp_path / "t.csv", target="a")[1]
    assert (sheet.names[0], sheet.column(0).to_pylist()) == ("a", cells)
