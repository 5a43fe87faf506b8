"""Tables that are packed, turned, sparse or in memory, each against the plain CSV of the same values."""

import bz2
import gzip
import io
import lzma
import struct
import zipfile
from datetime import timedelta

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
import scipy.io
from numpy.testing import assert_array_equal
from sklearn.datasets import dump_svmlight_file

from fsbench.basics.errors import InputError
from fsbench.data.user import load_table

X = np.random.default_rng(0).normal(size=(24, 5)).round(3)
Y = np.arange(24) % 2
GENES = tuple(f"G{n}" for n in range(5))
SAMPLES = pd.DataFrame(X, columns=GENES, index=[f"S{n}" for n in range(24)])
STATUS = np.array(["case", "control"])[Y]


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(**members):
    def write(buffer):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return saved(write)


def matlab(**variables):
    return saved(lambda buffer: scipy.io.savemat(buffer, variables, do_compression=True))


def assert_same_values(table):
    assert_array_equal(table.X, X)
    assert_array_equal(table.y, Y)


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("t.tsv.gz", gzip.compress),
        ("t.csv.BZ2", bz2.compress),
        ("t.txt.xz", lzma.compress),
        ("t.gz", gzip.compress),
        ("t.zip", lambda text: zipped(**{"d/a.tsv": text, "__MACOSX/d/._a.tsv": b"\0", "README.txt": b"Hello"})),
    ],
)
def test_compressed_text(load, patients, name, pack):
    table = load(pack(patients.to_csv(sep="\t", index=False).encode("utf-16")), name)
    assert (table.name, table.checksum) == ("t", load(patients).checksum)


def test_other_compressed_files(load, refusal, patients):
    assert load(gzip.compress(patients.to_parquet()), "t.parquet.gz").checksum == load(patients).checksum
    assert "holds 'a.csv', 'b.csv'" in refusal(zipped(**{"a.csv": "1", "b.csv": "2"}), "t.zip")
    assert "cannot be read as a .csv.gz file" in refusal(gzip.compress(patients.to_csv().encode())[:-30], "t.csv.gz")


def test_an_assumed_encoding_is_named_and_can_be_given(load, refusal):
    text = "długość,class\n" + "1.5,p\n2.5,q\n" * 6
    assert "cp1252" in load(text.encode("cp1250")).notes[0]
    for encoding in ("cp1250", "utf-8", "utf-16"):
        table = load(text.encode(encoding), encoding=encoding)
        assert table.columns == ("długość",) and "cp1252" not in str(table.notes)
    assert "not all utf-8" in refusal(text.encode("cp1250"), encoding="utf-8")
    assert "encoding='polish' is not known" in refusal(text, encoding="polish")


@pytest.mark.parametrize(("name", "from_zero"), [("t.txt", False), ("a1a", False), ("t.svm", True)])
def test_libsvm(load, name, from_zero):
    sparse = X * (X > 0.5)
    text = saved(lambda buffer: dump_svmlight_file(sparse, 2 * Y - 1, buffer, zero_based=from_zero, comment="About"))
    for table in load(text, name), load(text, name, target="0"):
        assert_array_equal(table.X, sparse)
        assert_array_equal(table.y, Y)


def test_broken_libsvm_is_not_read_as_categories(refusal):
    assert "not valid LIBSVM" in refusal("1 1:0.5 2:1\n-1 1:2 2:3\n" * 9 + "1 2:1 1:x\n", "t.txt", target="0")


@pytest.mark.parametrize(
    "variables",
    [
        {"feat": X, "label": Y},
        {"fea": X.T, "gnd": Y[:, None], "count": 24, "ids": np.arange(24), "about": "text"},
        {"data": np.column_stack([X, Y])},
        {"data": np.column_stack([Y, X])},
        {"study": {"values": X, "status": STATUS.astype(object)}},
    ],
    ids=range(5),
)
def test_matlab_variables_under_any_names(load, variables):
    assert_same_values(load(matlab(**variables), "t.mat"))


def test_matlab_variables_that_leave_a_doubt(load, refusal):
    content = matlab(fea=X, gnd=Y, batch=np.arange(24) // 12, genes=np.array(GENES, dtype=object))
    assert "name the labels with target=" in refusal(content, "t.mat")
    assert_same_values(table := load(content, "t.mat", target="gnd"))
    assert table.columns == GENES
    assert "'train' (24 × 5)" in refusal(matlab(train=X, test=X, labels=Y), "t.mat")


@pytest.mark.parametrize("names", ["XY", ("fea", "gnd")])
def test_a_matlab_object_is_ignored(load, names):
    def element(kind, body):
        return struct.pack("<II", kind, len(body)) + body + bytes(-len(body) % 8)

    inner = saved(lambda buffer: scipy.io.savemat(buffer, {"a": np.uint32([1, 2])}))[128:]
    texts = b"".join(element(1, text) for text in (b"when", b"MCOS", b"datetime"))
    opaque = element(14, element(6, struct.pack("<II", 17, 0)) + texts + inner)
    content = matlab(**dict(zip(names, (X, Y), strict=True)))
    assert_same_values(load(content[:128] + opaque + content[128:], "t.mat"))


LABELS_FIRST = SAMPLES.assign(status=STATUS)[["status", *GENES]].T
TURNED = {
    "labels first.csv": LABELS_FIRST.to_csv(index_label="gene"),
    "labels last.csv": SAMPLES.assign(status=Y).T.to_csv(sep=";", decimal=","),
    "names last.csv": LABELS_FIRST.assign(gene=LABELS_FIRST.index).to_csv(index=False),
    "no sample names.csv": LABELS_FIRST.to_csv(header=False),
    "labels above.csv": f"status,{','.join(STATUS)}\n" + SAMPLES.T.to_csv(index_label="gene"),
    "t.xlsx": saved(LABELS_FIRST.to_excel),
    "t.parquet": SAMPLES.assign(status=Y).T.to_parquet(),
}


@pytest.mark.parametrize("name", TURNED)
@pytest.mark.parametrize("transpose", [False, True])
def test_features_in_rows(load, name, transpose):
    table = load(TURNED[name], name, target="status", transpose=transpose)
    assert_same_values(table)
    assert table.columns == GENES


def test_a_level_is_not_taken_for_the_name_of_a_row(refusal):
    assert "is not a column" in refusal("kind,p,q\n" + "a,1,2\nb,3,4\n" * 6 + "status,5,6\n", target="status")


def test_geo_series_matrix(load, refusal):
    def line(field, cells):
        return "\t".join([f"!Sample_{field}", *(f'"{cell}"' for cell in cells)]) + "\n"

    # The first sample has its characteristics in the other order, as happens where one is missing.
    first, second = [f"status: {status}" for status in STATUS], [f"age: {40 + n % 7}" for n in range(24)]
    first[0], second[0] = second[0], first[0]
    text = '!Series_title\t"Study"\n\n' + line("characteristics_ch1", first) + line("characteristics_ch1", second)
    text += "!series_matrix_table_begin\n" + SAMPLES.T.to_csv(sep="\t", index_label="ID_REF")
    assert "cut short" in refusal(text, "t.txt", target="status")
    content = gzip.compress(f"{text}!series_matrix_table_end \n  \n".encode())
    assert_same_values(load(content, "t.txt.gz", target="status"))
    assert load(content, "t.txt.gz", target="status", keep=["age"]).X[:2, -1].tolist() == [40, 41]


@pytest.mark.parametrize(
    "header",
    [
        ",900,902,904,906,908",
        "0,1,2,3,4,5",
        ",0.5,1,2,4,8",
        ",4000.5,3998.6,3996.7,3994.7,3992.8",
        ",7157,672,1956,348,4609",
    ],
)
def test_numbers_that_name_the_columns(load, header):
    table = load(f"{header}\n" + SAMPLES.set_axis(STATUS).to_csv(header=False), target="0")
    assert_same_values(table)
    assert table.columns == tuple(header.split(",")[1:])


@pytest.mark.parametrize("seed", range(30))
def test_a_first_row_of_data_is_never_taken_for_names(load, seed):
    rng = np.random.default_rng(seed)
    size = 24, rng.choice([3, 4, 6, 12])
    values = [rng.integers(1, 6, size), rng.lognormal(0, 2, size).round(1), rng.random(size).cumsum(axis=1)][seed % 3]
    assert len(load(pd.DataFrame(values, index=Y).to_csv(header=False), target="0").y) == 24


def sheet_of(rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    return saved(book.save)


def test_text_in_a_workbook_is_read_as_in_a_csv_and_a_stored_number_as_stored(load):
    rows = [["income", "glucose", "ratio", "class"], *[["18.564", "6,55", 1.234, "p"], [987, "8,5", 2.345, "q"]] * 6]
    assert load(sheet_of(rows), "t.xlsx").X[:2].tolist() == [[18564, 6.55, 1.234], [987, 8.5, 2.345]]


def test_merged_cells_take_the_merged_value_but_titles_and_remarks_stay_so(load):
    rows = [["Study"], ["a", "b", "class"], *([n + 0.5, 7, "pq"[n // 6]] for n in range(12)), ["Source: us"]]
    table = load(sheet_of(rows, ["A1:C1", "A15:C15", "C3:C8", "C9:C14", "A3:B4"]), "t.xlsx")
    assert table.X[:3].tolist() == [[0.5, 0.5], [0.5, 0.5], [2.5, 7]]
    assert table.y.tolist() == [0] * 6 + [1] * 6


def test_durations_are_days_in_every_format(load):
    rows = [[timedelta(hours=6), "p"], [timedelta(hours=36), "q"]] * 6
    frame = pd.DataFrame(rows, columns=["stay", "class"])
    for table in load(sheet_of([["stay", "class"], *rows]), "t.xlsx"), load(frame.to_parquet(), "t.pq"), load(frame):
        assert (table.X[:2, 0].tolist(), table.categorical.tolist()) == ([0.25, 1.5], [False])


@pytest.mark.parametrize("kind", ["pandas", "arrow", "polars"])
def test_a_frame_equals_its_parquet_copy(load, patients, kind):
    frame = patients.assign(
        ward=pd.Categorical(np.where(patients.smoker, "b", "a")),
        grade=pd.Categorical(patients["âge"] % 3),
        count=pd.array([None, 1, 2, 3] * 10, dtype="Int64"),
        written=["1,5", "2,5"] * 20,
        stay=pd.to_timedelta(patients["âge"], unit="h"),
        seen=pd.Timestamp("2020-01-01", tz="CET") + pd.to_timedelta(patients["âge"], unit="D"),
    )
    if kind == "polars":
        frame = pytest.importorskip("polars").from_pandas(frame)
        content = saved(frame.write_parquet)
    else:
        frame = frame.set_axis(frame.index * 7 % 11)
        content = frame.to_parquet()
        frame = frame if kind == "pandas" else pa.Table.from_pandas(frame)
    table, copy = load_table(frame, keep=["seen"]), load(content, "t.parquet", keep=["seen"])
    assert (table.checksum, table.notes) == (copy.checksum, copy.notes)
    assert table.X.shape == (40, 11)
    assert table.categorical[5] and (kind == "polars" or table.categorical[6])


def test_frames_that_parquet_could_not_hold():
    frame = pd.DataFrame({0: [1.5, "2.5"] * 6, 1: pd.cut(np.arange(12), 2), 2: [0, 1] * 6}).set_axis(
        [0, 0, "y"], axis=1
    )
    table = load_table(frame)
    assert (table.columns, table.X[:2].tolist()) == (("0", "0.1"), [[1.5, 0], [2.5, 0]])
    with pytest.raises(InputError, match="data frame, not ndarray"):
        load_table(X)


def test_geo_channels_and_repeated_characteristics_stay_apart(load):
    lines = [("ch1", STATUS), ("ch1", ["first", "second"] * 12), ("ch2", ["pool A"] * 12 + ["pool B"] * 12)]
    text = "".join(
        "\t".join([f"!Sample_characteristics_{channel}", *(f'"tissue: {value}"' for value in values)]) + "\n"
        for channel, values in lines
    )
    text += f"!series_matrix_table_begin\n{SAMPLES.T.to_csv(sep=chr(9), index_label='ID_REF')}!series_matrix_table_end"
    classes = [load(text, "t.txt", target=name).classes for name in ("tissue", "tissue.1", "tissue_ch2")]
    assert classes == [("case", "control"), ("first", "second"), ("pool A", "pool B")]


@pytest.mark.parametrize("as_index", [False, True])
def test_periods_and_intervals_in_parquet_are_as_in_the_frame(load, as_index):
    frame = SAMPLES.assign(
        y=Y, band=pd.cut(X[:, 0], 2).astype("interval"), when=pd.period_range("1970Q1", periods=24, freq="Q")
    )
    frame = frame.set_index("when") if as_index else frame
    table = load(frame.to_parquet(), "t.parquet", keep=["when"])
    assert table.X[:3, -1].tolist() == [0, 90, 181]
    assert table.checksum == load_table(frame, keep=["when"]).checksum
