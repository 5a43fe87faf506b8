"""Small files that unpack to far more than they seem to, read in a process of their own to measure its memory."""

import bz2
import gzip
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
import scipy.sparse

READ_ALL = """
import pathlib, re, sys, time
from fsbench.data.user import load_table
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    start = time.process_time()
    try:
        load_table(str(path))
    except ValueError as error:
        peak = re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]
        print(path.name, time.process_time() - start, peak, error)
"""


def write_workbooks(folder):
    book = openpyxl.Workbook()
    book.active.append(["x", "class"])
    book.active["CQ1048576"] = "stray"
    book.save(folder / "stray.xlsx")
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 50_000))
    with zipfile.ZipFile(folder / "repeated.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 32_000}</t></si></sst>")
        archive.writestr("xl/worksheets/sheet1.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_each_is_refused_within_seconds_and_under_1_gb(tmp_path):
    write_workbooks(tmp_path)
    (tmp_path / "line.csv").write_text("Q" * 460_000)
    (tmp_path / "cell.csv").write_text("a,class\n" + "a.b" * 150_000 + ",1")
    (tmp_path / "digits.csv").write_text("a,class\n" + ("1" * 100_000 + "x,p\n") * 12)
    (tmp_path / "line.csv.gz").write_bytes(gzip.compress(b"Q" * 10**6) * 3_000)
    (tmp_path / "rows.csv.gz").write_bytes(gzip.compress(b"1,2,3,0\n" * 10**5) * 1_000)
    (tmp_path / "text.csv.bz2").write_bytes(bz2.compress(b"1," + b"x" * 10**5 + b"\n") * 19_000)
    (tmp_path / "columns.csv").write_text("1," * 2_000_000)
    (tmp_path / "index.svm").write_text("1 900000:1\n0 1:1\n" * 50)
    declared = "".join(f"@attribute a{n} real\n" for n in range(20_000))
    (tmp_path / "sparse.arff").write_text(f"@relation r\n{declared}@data\n" + "{}\n" * 20_000)
    scipy.io.savemat(tmp_path / "sparse.mat", {"fea": scipy.sparse.csc_matrix((10**5, 900)), "gnd": [0, 1]})
    text = pa.DictionaryArray.from_arrays(np.zeros(5_000, np.int32), ["x" * 100_000])
    pq.write_table(pa.table({"note": text}), tmp_path / "text.parquet", store_schema=False)
    lists = pa.ListArray.from_arrays([0, 5_000], text)
    pq.write_table(pa.table({"notes": lists}), tmp_path / "lists.parquet", store_schema=False)

    lines = subprocess.check_output([sys.executable, "-c", READ_ALL, tmp_path], text=True, timeout=300).splitlines()
    assert [line.split()[0] for line in lines] == sorted(path.name for path in tmp_path.iterdir())
    for line in lines:
        _, seconds, kilobytes, message = line.split(maxsplit=3)
        assert float(seconds) < 10 and int(kilobytes) < 10**6, line
        assert any(
            cause in message for cause in ("past the limit", "stray cells", "separator", "long cell", "only the class")
        ), line
