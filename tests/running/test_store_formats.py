"""Folders written in each released format. They are never regenerated: every later fsbench must open them whole."""

from pathlib import Path

import pyarrow.parquet as pq

from fsbench.store.runs import Store


def test_format_1_opens_whole():
    root = Path(__file__).with_name("format_1")
    written = [pq.read_table(path).to_pylist()[0] for path in sorted(root.glob("wine/cbda/*.parquet"))]
    stored = Store(root).read()
    assert len(written) == 2 and not stored.damaged
    assert [{name: run[name] for name in written[0]} for run in stored.runs.to_pylist()] == written
