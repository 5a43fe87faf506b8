"""`format_1/` and `format_2/` were written by the first two releases. Every later fsbench must open them whole."""

import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fsbench.basics.errors import InputError
from fsbench.store import runs as runs_module
from fsbench.store.cells import Cell
from fsbench.store.run_files import holds_its_run
from fsbench.store.runs import Store, read_archive, write_archive
from fsbench.store.schema import SCHEMA

FORMAT_1 = Path(__file__).with_name("format_1")
FORMAT_2 = Path(__file__).with_name("format_2")
PSO = "dataset=wine optimizer=pso budget=60"
COMMANDS = [
    f"{PSO} repeats=2",
    "-m dataset=zoo optimizer=cbda optimizer.psi=0.6,0.8 repeats=1 budget=60",
    "dataset=wine repeats=1 budget=60",
    "dataset=wine plugin=plain.py repeats=1",
]


@pytest.fixture
def old(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    return tmp_path / "runs"


def test_format_1_opens_whole_with_its_accuracies_as_scores_and_other_later_columns_null():
    written = [pq.read_table(path).to_pylist()[0] for path in sorted(FORMAT_1.glob("runs/*/*/*.parquet"))]
    store = Store(FORMAT_1 / "runs")
    stored = store.read()
    assert len(written) == 11 and not stored.damaged
    for run in written:
        run |= {f"{name}_score": run[f"{name}_accuracy"] for name in ("search", "test", "all_features_test")}
        run["chance_test_score"] = run["majority_test_accuracy"]
    assert stored.runs.to_pylist() == [dict.fromkeys(SCHEMA.names) | run for run in written]
    assert store.read(columns=["test_score"]).runs["test_score"].to_pylist() == [r["test_accuracy"] for r in written]
    assert not store.stale(stored.runs)


@pytest.mark.parametrize("command", COMMANDS)
def test_its_runs_count_as_done(cli, old, no_figures, command):
    assert "0 runs to do" in cli(command).err


def test_format_2_opens_whole():
    written = [pq.read_table(path).to_pylist()[0] for path in sorted(FORMAT_2.glob("runs/*/*/*.parquet"))]
    store = Store(FORMAT_2 / "runs")
    stored = store.read()
    assert len(written) == 8 and not stored.damaged
    assert stored.runs.to_pylist() == [dict.fromkeys(SCHEMA.names) | run for run in written]
    assert store.stale(stored.runs).keys() <= {run["key"] for run in written if run["dataset"] == "samples"}


@pytest.mark.parametrize(
    "command",
    [
        "dataset=wine budget=60",
        "dataset=wine optimizer=pso classifier=lda fitness.metric=roc_auc force=alcohol budget=60",
        "dataset=diabetes optimizer=f_score n_features_to_select=3",
        "dataset=wine plugin=climber.py",
        "dataset=zoo plugin=climber.py optimizer=cbda chaotic_map=cubic budget=60",
    ],
)
def test_format_2_runs_of_named_sets_and_plugins_count_as_done(cli, tmp_path, command):
    shutil.copytree(FORMAT_2, tmp_path, dirs_exist_ok=True)
    assert "0 runs to do, 1 already stored" in cli(command, "repeats=1").err


def test_pandas_gives_every_column_and_pools_old_and_new_repeats(cli, old, monkeypatch):
    monkeypatch.setattr(runs_module, "SCHEMA", SCHEMA.append(pa.field("added_later", pa.float64())))
    assert "1 run to do, 2 already stored" in cli(PSO, "repeats=3").err
    monkeypatch.setattr(runs_module, "SCHEMA", SCHEMA)
    Store(old).create()  # An earlier release keeps the columns of a later one.
    runs = pd.read_parquet(old)
    assert list(runs.columns) == [*SCHEMA.names, "added_later"] and len(runs) == 12
    assert runs[runs.optimizer == "pso"].groupby("key").format_version.agg(list).tolist() == [[1, 1, 2]]


def test_any_changed_byte_of_a_new_run_is_harmless_or_named(cli, tmp_path):
    cli(PSO, "repeats=1")
    (path,), store = tmp_path.glob("runs/*/*/*.parquet"), Store(tmp_path / "runs")
    content, whole = path.read_bytes(), store.read().runs
    assert holds_its_run(path)
    for place in range(len(content)):
        path.write_bytes(content[:place] + bytes([content[place] ^ 1 << place % 8]) + content[place + 1 :])
        stored = store.read()
        assert (list(stored.damaged) == [path] and not len(stored.runs)) or stored.runs.equals(whole), place
        assert not holds_its_run(path)
    path.write_bytes(content[:100] + bytes(200) + content[300:])
    finished = cli(PSO, "repeats=1")
    assert path.name in finished.err and "1 run to do" in finished.err and not store.read().damaged


@pytest.mark.parametrize("column", ["fitness", "search_accuracy", "test_accuracy", "best_fitness", "settings", "page"])
def test_damage_to_a_format_1_run_is_named_and_redone(cli, old, column):
    path = min(old.glob("wine/pso/*.parquet"))
    content, run = path.read_bytes(), pq.read_table(path)
    if column == "page":
        path.write_bytes(content[:300] + bytes(200) + content[500:])
    else:
        value = run[column][0].as_py()
        wrong = value.replace('"c1": 2', '"c1": 3') if column == "settings" else value * 0.99
        pq.write_table(run.set_column(run.column_names.index(column), column, [[wrong]]), path)
    finished = cli(PSO, "repeats=2")
    assert path.name in finished.err and "1 run to do, 1 already stored" in finished.err
    assert pq.read_table(path)["fitness"].equals(run["fitness"])


def test_an_archive_of_either_format_opens_and_a_damaged_one_is_refused(tmp_path):
    runs, path = Store(FORMAT_1 / "runs").read().runs, tmp_path / "runs.parquet"
    pq.write_table(pa.concat_tables(map(pq.read_table, sorted(FORMAT_1.glob("runs/*/*/*.parquet")))), path)
    assert read_archive(path).equals(runs)
    write_archive(runs, path)
    content, whole = path.read_bytes(), read_archive(path)
    assert whole.sort_by("finished_at").equals(runs.sort_by("finished_at"))
    for place in range(0, len(content), 37):
        path.write_bytes(content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :])
        try:
            assert read_archive(path).equals(whole)
        except InputError as error:
            assert "restore it" in str(error)


def test_a_published_archive_of_format_1_has_a_known_checksum(tmp_path):
    content = bytearray((Path(__file__).parents[2] / "reports" / "nbba" / "runs.parquet").read_bytes())
    content[len(content) // 2] ^= 1
    (tmp_path / "nbba").mkdir()
    (tmp_path / "nbba" / "runs.parquet").write_bytes(content)
    with pytest.raises(InputError, match="checksum does not match"):
        read_archive(tmp_path / "nbba" / "runs.parquet", set())


def test_the_users_files_of_the_stores_own_names_are_not_replaced(tmp_path):
    (tmp_path / "_format.json").write_text("mine")
    Store(tmp_path).create()
    (tmp_path / "+columns").write_text("mine")
    with pytest.raises(InputError, match="not written by fsbench"):
        Store(tmp_path).create()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine", "mine"]


def test_a_store_in_memory_writes_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store, cell = Store(None), Cell(dataset="d", optimizer="o", settings={}, data_checksum="", code="", repeats=2)
    store.create()
    for repeat in range(3):
        store.write_failure(cell, repeat, "broken")
    for repeat in (0, 2):
        store.write(cell, {"key": cell.key, "repeat": repeat, "fitness": 0.5})
    assert [failure["repeat"] for failure in store.failures()] == [1]
    assert len(store.read().runs) == 2 and store.read([cell], ["fitness"]).runs["fitness"].to_pylist() == [0.5]
    assert not list(tmp_path.iterdir())


def test_the_readme_of_a_fresh_clones_store_is_no_run(cli, tmp_path):
    (tmp_path / "runs").mkdir()
    shutil.copy(Path(__file__).parents[2] / "runs" / "_README.md", tmp_path / "runs")
    assert pd.read_parquet("runs").empty
    assert len(cli(PSO, "repeats=1").runs) == 1 and not Store(tmp_path / "runs").read().damaged
