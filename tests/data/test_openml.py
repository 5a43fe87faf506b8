"""OpenML and local copies, against a server on loopback and a small record of the tests' own."""

import hashlib
import logging
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_array_equal

from fsbench.basics.errors import DataUnavailable, InputError
from fsbench.configs import catalog
from fsbench.data.named import download as remote
from fsbench.data.named.records import load_named
from fsbench.data.table import Table
from fsbench.data.user import load_table

X = np.array([[61.5, 3, 0], [np.nan, 1, 2], [47.5, np.nan, 2]] * 4)
Y = np.array([1, 0, 1] * 4)
COLUMNS = ("age", "chest_pain", "grade")
EXPECTED = Table(name="tiny", X=X, y=Y, columns=COLUMNS, classes=("0", "1"), categorical=np.zeros(3, bool))
RECORD = {
    "shape": [12, 3],
    "checksum": EXPECTED.checksum,
    "openml": 7,
    "columns": list(COLUMNS),
    "labels": [1, 0],
    "levels": {"chest_pain": {"sharp": 3, "dull": 1}},
}
COPY = "age,chest_pain,grade,class\n" + "61.5,sharp,0,1\n,dull,2,0\n47.5,,2,1\n" * 4
# The same table with a leading target, an id, other labels and levels, and its columns in another order.
ARFF = (
    "@relation tiny\n@attribute Outcome {1,2}\n@attribute row numeric\n@attribute Grade {2,1,0}\n"
    "@attribute Age real\n@attribute Chest-Pain {a,b}\n@data\n" + "1,5,0,61.5,a\n2,6,2,?,b\n1,7,2,47.5,?\n" * 4
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append(self.path)
        if server.silent_on and server.silent_on in self.path:
            server.released.wait()
            return
        status, body = 200, server.arff
        if server.busy:
            server.busy -= 1
            status, body = 412, xml("error", {"code": 107, "message": "Database connection error"})
        elif self.path.endswith(("/data/7", "/data/8")):
            address = f"http://127.0.0.1:{server.server_port}"
            fields = {
                "id": self.path[-1],
                "name": "tiny",
                "version": 1,
                "format": "ARFF",
                "url": f"{address}/tiny.arff",
                "parquet_url": f"{address}/bucket/tiny.pq",
                "default_target_attribute": server.targets,
                "row_id_attribute": "row",
                "md5_checksum": server.md5 or hashlib.md5(server.arff.encode()).hexdigest(),
            }
            body = xml("data_set_description", fields)
        elif self.path != "/tiny.arff":
            status, body = 412, xml("error", {"code": 111, "message": "Unknown dataset"})
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def xml(root, fields):
    inner = "".join(f"<oml:{key}>{value}</oml:{key}>" for key, value in fields.items())
    return f'<oml:{root} xmlns:oml="urn:test">{inner}</oml:{root}>'


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENML_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    import openml

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.arff, server.md5, server.silent_on, server.released = [], ARFF, None, None, threading.Event()
    server.targets, server.busy = "Outcome", 0
    monkeypatch.setattr(remote, "BUSY_PAUSES", (0, 0))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(openml.config, "server", f"http://127.0.0.1:{server.server_port}/api/v1/xml")
    monkeypatch.setattr(openml.config, "_root_cache_directory", tmp_path / "cache")
    monkeypatch.setattr(remote, "_fell_silent", {})
    monkeypatch.setattr(catalog, "options", lambda group: ("tiny",))
    monkeypatch.setattr(catalog, "load", lambda group, name: RECORD)
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()


def test_a_download_has_the_records_form_and_is_cached(server):
    import openml

    def client_state():
        return list(logging.root.handlers), openml.config.connection_n_retries, os.environ.get("OPENML_SKIP_PARQUET")

    before = client_state()
    for _ in range(2):
        table = load_named("tiny")
        assert_array_equal(table.X, X)
        assert (table.checksum, table.notes) == (EXPECTED.checksum, ())
        assert server.asked == ["/api/v1/xml/data/7", "/tiny.arff"]
    assert client_state() == before


def test_a_download_of_another_shape_is_refused(server):
    server.arff += "1,8,0,61.5,a\n"
    with pytest.raises(DataUnavailable, match="13 rows × 3 features, not 12 × 3"):
        load_named("tiny")


def test_a_download_with_other_values_says_so(server):
    server.arff = ARFF.replace("61.5", "62.5")
    table = load_named("tiny")
    assert table.checksum != EXPECTED.checksum
    assert "differ from the record" in table.notes[0]


def test_any_set_by_its_id():
    table = load_table("openml:8")
    assert (table.name, table.columns, table.classes) == ("openml_8", ("Grade", "Age", "Chest-Pain"), ("1", "2"))
    assert table.categorical.tolist() == [True, False, True]
    assert load_table("openml:7").categorical.tolist() == [False, True, False]


def test_unknown_ids():
    with pytest.raises(DataUnavailable, match="OpenML has no data set 9"):
        load_table("openml:9")
    with pytest.raises(InputError, match="by its number"):
        load_table("openml:iris")


def test_a_bad_checksum_is_refused_and_not_cached(server):
    server.md5 = "0" * 32
    with pytest.raises(DataUnavailable, match="failed its checksum"):
        load_named("tiny")
    server.md5 = None
    assert load_named("tiny").checksum == EXPECTED.checksum


def test_other_default_targets_are_no_features(server):
    server.targets = "Outcome, Grade"
    with pytest.raises(InputError, match="'Outcome', 'Grade' could each be"):
        load_table("openml:8")
    assert load_table("openml:8", target="Outcome").columns == ("Age", "Chest-Pain")


def test_a_cached_file_that_was_cut_short_is_downloaded_again(server, tmp_path):
    load_table("openml:8")
    (cached,) = (tmp_path / "cache").rglob("dataset.arff")
    cached.write_text("".join(ARFF.splitlines(keepends=True)[:-2]))
    assert len(load_table("openml:8").y) == 12
    assert server.asked.count("/tiny.arff") == 2


def test_an_overloaded_server_is_asked_again(server):
    server.busy = 2
    assert len(load_table("openml:8").y) == 12
    server.busy = 3
    with pytest.raises(DataUnavailable, match="Database connection error"):
        load_table("openml:7")


def test_a_refusal_says_how_to_supply_the_set(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(DataUnavailable, match=r"could not be reached; .* tiny.csv in a folder and pass data_dir="):
        load_named("tiny")


@pytest.mark.parametrize(("stage", "deadline"), [("/data/", "ANSWER_SECONDS"), (".arff", "DOWNLOAD_SECONDS")])
def test_silence_is_waited_for_once_and_the_cache_still_serves(server, monkeypatch, stage, deadline):
    load_named("tiny")
    server.silent_on = stage
    with monkeypatch.context() as patch, pytest.raises(DataUnavailable, match="did not answer in time"):
        patch.setattr(remote, deadline, 0.2)
        load_table("openml:8")
    with pytest.raises(DataUnavailable, match="did not answer in time"):
        load_table("openml:9")
    assert "/api/v1/xml/data/9" not in server.asked
    assert load_named("tiny").checksum == EXPECTED.checksum


def test_copies_in_subfolders_come_first(server, tmp_path):
    folder = tmp_path / "copies" / "deep"
    folder.mkdir(parents=True)
    (folder / "Tiny.csv").write_text(COPY)
    (folder / "openml_8.csv").write_text(COPY)
    assert load_named("tiny", folder.parent).checksum == EXPECTED.checksum
    assert load_table("openml:8", data_dir=folder.parent).columns == COLUMNS

    (folder / "Tiny.csv").write_text(COPY.replace("47.5", "48", 1))
    with pytest.raises(DataUnavailable, match=r"Tiny.csv: its values have the checksum"):
        load_named("tiny", folder.parent)
    scipy.io.savemat(folder / "tiny.mat", {"X": X, "Y": Y})
    assert load_named("tiny", folder.parent).checksum == EXPECTED.checksum
    assert server.asked == []
