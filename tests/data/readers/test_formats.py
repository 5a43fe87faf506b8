import io
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal

from fsbench.basics.errors import InputError
from fsbench.data.readers import limits
from fsbench.data.readers.files import READERS
from fsbench.data.user import load_table


def workbook(**sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="openpyxl") as writer:
        for title, (frame, options) in sheets.items():
            frame.to_excel(writer, sheet_name=title, **{"index": False, **options})
    return buffer.getvalue()


def edited(content, **cells):
    book, buffer = openpyxl.load_workbook(io.BytesIO(content)), io.BytesIO()
    for address, value in cells.items():
        book.active[address] = value
    book.save(buffer)
    return buffer.getvalue()


def matlab(**variables):
    buffer = io.BytesIO()
    scipy.io.savemat(buffer, variables)
    return buffer.getvalue()


def arff(frame):
    return (
        "% About\n@RELATION r\n@ATTRIBUTE âge INTEGER [0,99]\n@attribute 'weight' real\n@attribute income numeric\n"
        "@attribute city {Zürich, 'New York', Orléans, unused}\n@attribute smoker {True,False}\n"
        "@attribute class {well,sick}\n@data\n"
    ) + frame.to_csv(index=False, header=False, na_rep="?").replace("New York", "'New York'")


def test_a_clean_file_gives_its_values(load, patients):
    table = load(patients, "ward.csv", infer=False)
    cities = patients.city.map({"New York": 0, "Orléans": 1, "Zürich": 2})
    assert_array_equal(table.X, patients.assign(city=cities).iloc[:, :-1].to_numpy(float))
    assert_array_equal(table.y, patients["class"] == "well")
    assert (table.name, table.classes) == ("ward", ("sick", "well"))
    assert all(note.startswith("imputed") for note in table.notes)
    assert table.columns == ("âge", "weight", "income", "city", "smoker")
    assert table.categorical.tolist() == [False, False, False, True, True]


def csv(frame, **options):
    return frame.to_csv(index=False, **options)


COPIES = {
    "semicolons.csv": lambda f: csv(f, sep=";", decimal=","),
    "tabs.tsv": lambda f: csv(f, sep="\t", decimal=","),
    "spaces.txt": lambda f: csv(f, sep=" ", na_rep="NA"),
    "bom.csv": lambda f: csv(f).encode("utf-8-sig"),
    "unicode.txt": lambda f: csv(f, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "windows.csv": lambda f: csv(f, sep=";", decimal=",", lineterminator="\r\n").encode("cp1252"),
    "mac.csv": lambda f: csv(f, lineterminator="\r").replace("ü", "u\u0308"),
    "title.csv": lambda f: "Ward 3, spring\nExported:,today\n\n" + csv(f) + "\nSource: the ward\n",
    "padded title.csv": lambda f: "sep=;\nWard 3;;;;;\n;;;;;\n" + csv(f, sep=";") + ";;;;;\n",
    "group names.csv": lambda f: "body,body,life,life,life,outcome\n" + csv(f),
    "units.csv": lambda f: csv(f).replace("class\n", "class\nyears,kg,EUR,,,\n"),
    "totals.csv": lambda f: csv(f) + "Total,1,2,,,40\n",
    "empty columns.csv": lambda f: "".join(f",{line.replace(',', ',,', 1)},\n\n" for line in csv(f).splitlines()),
    "spaced.csv": lambda f: csv(f).replace(",", " , ").replace("sick", "sick\xa0\0"),
    "question marks.csv": lambda f: csv(f, na_rep="?"),
    "r.csv": lambda f: f.set_axis(f.index + 1).to_csv(na_rep="NA", quoting=2).replace("True", "TRUE"),
    "r.txt": lambda f: f.to_csv(sep="\t", index_label=False),
    "thousands.csv": lambda f: csv(f.assign(income=f.income.map("${:,.2f}".format))),
    "typed.csv": lambda f: csv(f).replace("sick", "Sick", 1).replace("well", "well.", 1),
    "data (1).CSV": csv,
    "données a=b #1.csv": csv,
    "t.parquet": lambda f: f.to_parquet(),
    "categories.parquet": lambda f: f.astype({"city": "category", "âge": "Int8"}).set_axis(f.index % 7).to_parquet(),
    "t.arff": arff,
    "windows.arff": lambda f: arff(f).replace("\n", "\r\n").encode("cp1252"),
    "t.xlsx": lambda f: workbook(a=(f, {})),
    "title.xlsx": lambda f: edited(workbook(a=(f, {"startrow": 3, "startcol": 2})), A1="Ward 3"),
    "sheets.xlsx": lambda f: workbook(notes=(f.iloc[:, :2], {}), empty=(pd.DataFrame(), {}), data=(f, {"index": True})),
}


@pytest.mark.parametrize("name", COPIES)
def test_a_copy_equals_the_clean_file(load, patients, name):
    patients["weight"] = patients.weight.round(12)  # openpyxl writes 16 digits.
    assert load(COPIES[name](patients), name).checksum == load(patients).checksum


@pytest.mark.parametrize("seed", range(60))
def test_any_mix_of_habits_gives_the_exact_values(load, seed):
    rng = np.random.default_rng(seed)
    rows, width = rng.integers(12, 40), rng.choice([1, 2, 3, 8, 300])
    X = rng.normal(size=(rows, width)) * 10.0 ** rng.integers(-9, 9, width)
    X[rng.random(X.shape) < rng.choice([0, 0.1])] = np.nan
    names = tuple(f"{rng.choice(['Größe', 'µg', 'a b', '€', 'w'])}{j}" for j in range(width))
    y = rng.permutation(rows) % 2
    frame = pd.DataFrame(X, columns=names)
    frame.insert(int(rng.integers(width + 1)), "Label", y if seed % 2 else np.array(["no", "yes"])[y])
    sep, decimal = [",.", ";,", ";.", "\t.", "\t,", "|."][rng.integers(6)]
    text = frame.to_csv(
        sep=sep,
        decimal=decimal,
        index=rng.random() < 0.3,
        na_rep=rng.choice(["", "?", "NA", "NaN"]),
        lineterminator=rng.choice(["\n", "\r\n"]),
    )
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    table = load((rng.choice(["", "Results of 2024\n\n"]) + text).encode(encoding))
    assert table.columns == names
    assert_array_equal(table.X, X)
    assert_array_equal(table.y, y)


def test_one_late_accent_in_a_windows_file(load):
    rows = "1.5,plain,a\n2.5,other,b\n" * 15_000
    assert load(f"x,t,class\n{rows}1.5,plain,é\n2.5,plain,a\n".encode("cp1252")).classes == ("a", "b", "é")


@pytest.mark.parametrize(("name", "sep"), [("t.data", ","), ("t.data", "   "), ("t.csv", ",")])
def test_a_file_without_a_header_loses_no_row(load, refusal, name, sep):
    text = "".join(sep.join([str(n % 3), "?" if n == 0 else f"{n}.5", "ab"[n % 2]]) + "\n" for n in range(12))
    table = load(text, name, target="0")
    assert table.columns == ("x1", "x2")
    assert table.y.tolist() == [0, 1, 2] * 4
    assert "target=POSITION" in refusal(text, name)


@pytest.mark.parametrize(
    "title", ["Survey, wave 2", "Study,2024", "Study,2024,", "Ward 3, Bern, spring", "# a, b, c, d, e\n# f"]
)
@pytest.mark.parametrize("rows", ["1.5,2,a\n2.5,3,b\n", "y,n,a\nn,y,b\n"])
def test_a_title_with_separators_is_not_the_header(load, title, rows):
    table = load(f"{title}\np,q,class\n" + rows * 8)
    assert (table.columns, len(table.y)) == (("p", "q"), 16)


def test_an_unusual_first_row_is_still_data(load):
    assert len(load("1.5,,,,,a\n" + "1.5,2,3,4,5,a\n1,2,4,5,6,b\n" * 8, "t.data", target="5").y) == 17
    assert len(load("p,q,class\nrare,odd,a\n" + "y,n,a\nn,y,b\n" * 8).y) == 17


@pytest.mark.parametrize("names", [["0", "1", "2"], ["400.5", "402.5", "class"]])
def test_numbers_can_be_a_header(load, names):
    table = load(",".join(names) + "\n" + "1.5,2,0\n2.5,4,1\n" * 6, target=names[2])
    assert (table.columns, len(table.y)) == (tuple(names[:2]), 12)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,a", "row 8 has 2 cells where the header has 3"),
        ("1,5,2,a", "row 8 has 4 cells where the header has 3"),
        ('1,2,"a', "row 8 opens a quotation mark"),
    ],
)
def test_a_broken_row_is_named(refusal, row, message):
    rows = "1,2,a\n3,4,b\n" * 3
    assert message in refusal(f"p,q,class\n{rows}{row}\n{rows}")


def test_sheets(tmp_path, load, refusal, patients):
    content = workbook(first=(patients, {}), second=(patients[:20], {}))
    assert "FILE.xlsx#first" in refusal(content, "t.xlsx")
    assert len(load_table(f"{tmp_path}/t.xlsx#Second").y) == 20
    assert "column 'weight', row 4: '#DIV/0!'" in refusal(edited(workbook(a=(patients, {})), B4="#DIV/0!"), "t.xlsx")


def test_sparse_arff_and_its_errors(load, refusal):
    head = "@relation r\n@attribute a numeric\n@attribute b numeric\n@attribute class {n,p}\n@data\n"
    table = load(head + "{0 1.5}\n{1 2, 2 p}\n" * 5, "t.arff")
    assert (table.X[:2].tolist(), table.y[:2].tolist()) == ([[1.5, 0], [0, 2]], [0, 1])
    assert "column 'b', row 11: '2x'" in refusal(head + "1,2,n\n3,4,p\n" * 5 + "1,2x,n\n", "t.arff")
    assert re.search("data row 2 .* 'maybe'", refusal(head + "1,2,n\n1,2,maybe\n", "t.arff"))


X = np.random.default_rng(0).normal(size=(12, 3))
Y = np.arange(12) % 2


@pytest.mark.parametrize(
    "variables",
    [
        {"X": X, "Y": Y[:, None]},
        {"X": scipy.sparse.csc_matrix(X), "y": Y},
        {"X": X.T, "Y": Y + 0.0},
        {"X": X, "Y": np.array(["no", "yes"], dtype=object)[Y]},
        {"X": X, "Y": np.array(["no", "yes"])[Y]},
    ],
)
def test_matlab(load, variables):
    table = load(matlab(**variables), "t.mat")
    assert_array_equal(table.X, X)
    assert_array_equal(table.y, Y)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (matlab(data=X), "t.mat", "target=POSITION"),
        (matlab(X=X, Y=np.eye(2)[Y]), "t.mat", "one label for each of the 12 rows"),
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM" + bytes(400), "t.mat", "'-v7'"),
        (b"", "t.csv", "it is empty"),
        (b"a,b\n", "t.csv", "no rows below its header"),
        (b"a\n1\n2\n", "t.csv", "no one separator"),
        (b"{}", "t.json", "must be one of .csv"),
        *((b"a,b\n1,2\n", f"t{end}", f"cannot be read as a {end} file") for end in (".xlsx", ".parquet", ".mat")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_the_cause(refusal, content, name, message):
    assert message in refusal(content, name)


def test_paths(tmp_path, monkeypatch, patients):
    monkeypatch.setenv("HOME", str(tmp_path))
    patients.to_csv(tmp_path / "ward.csv")
    assert load_table("~/ward.csv").name == "ward"
    with pytest.raises(InputError, match=r"no such file; did you mean 'ward.csv'"):
        load_table("~/wards.csv")
    with pytest.raises(InputError, match="not a file"):
        load_table(str(tmp_path))


@pytest.mark.parametrize("name", ["tabs.tsv", "t.arff", "t.parquet", "t.xlsx"])
def test_the_limit_on_cells(refusal, patients, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    assert "past the limit of 100 cells" in refusal(COPIES[name](patients), name)


def test_small_files_that_would_unpack_past_a_limit(load, refusal, patients, monkeypatch):
    content = workbook(a=(patients, {}))
    assert "1,000,000 rows × 16,384 columns" in refusal(edited(content, XFD1000000="stray"), "t.xlsx")
    assert load(edited(content, XFD1000000=None), "t.xlsx").X.shape == (40, 5)
    assert "100,000,000 cells" in refusal(matlab(X=scipy.sparse.csc_matrix((10**6, 1000)), Y=Y), "t.mat")
    monkeypatch.setattr(
        limits, "MAX_BYTES", sum(p.file_size for p in zipfile.ZipFile(io.BytesIO(content)).filelist) - 1
    )
    assert "an unpacked workbook" in refusal(content, "t.xlsx")


def test_the_manual_states_the_limits_and_endings():
    page = (Path(__file__).parents[3] / "docs/file-formats.md").read_text(encoding="utf-8")
    for fact in (f"{limits.MAX_CELLS:,}", f"{limits.MAX_BYTES:,}", *(f"`{ending}`" for ending in READERS)):
        assert fact in page
