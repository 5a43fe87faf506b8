import socket
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fsbench.cli.main import run_command, status_of
from fsbench.data.table import Table


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    look_up = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        if host not in (None, "127.0.0.1", "localhost", "::1"):
            pytest.fail(f"a test tried to reach {host}")
        return look_up(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@dataclass
class Finished:
    status: int
    out: str
    err: str
    runs_dir: Path

    @property
    def runs(self):
        assert self.status == 0, self.err
        return pd.read_parquet(self.runs_dir).sort_values(["key", "repeat"], ignore_index=True)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, from an empty folder, with one job unless told otherwise."""
    monkeypatch.chdir(tmp_path)

    def run(*words, command=run_command):
        words = [word for group in words for word in (group.split() if isinstance(group, str) else group)]
        given = dict(word.split("=", 1) for word in words if "=" in word)
        if not given.keys() & {"n_jobs", "cluster"}:
            words.append("n_jobs=1")
        status = status_of(command, words)
        return Finished(status, *capsys.readouterr(), tmp_path / given.get("runs_dir", "runs"))

    return run


@pytest.fixture
def make_table():
    def make(X, y, **fields):
        classes, codes = np.unique(y, return_inverse=True)
        fields.setdefault("categorical", np.zeros(X.shape[1], dtype=bool))
        columns = tuple(f"x{j}" for j in range(X.shape[1]))
        return Table(name="made", X=X, y=codes, columns=columns, classes=tuple(map(str, classes)), **fields)

    return make


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes longer than all else in a small report, and has tests of its own."""
    from fsbench.report import folder

    write = folder.write
    monkeypatch.setattr(folder, "write", lambda report, out_dir, *, figures: write(report, out_dir, figures=False))


@pytest.fixture
def conf(tmp_path, monkeypatch):
    """Writes a YAML file into the user's folder `my conf`, which already holds the optimizer `bold`."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (path := tmp_path / "my conf" / f"{name}.yaml").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    write("optimizer/bold", "defaults: [cbda, _self_]\npsi: 0.9")
    return write
