import pytest

from fsbench.planning.plan import make_plan, split_command


@pytest.fixture
def conf(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (path := tmp_path / "my conf" / f"{name}.yaml").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    write("optimizer/bold", "defaults: [cbda, _self_]\npsi: 0.9")
    return write


@pytest.fixture
def cells(conf):
    """The cells of a command that may use the files written with `conf`."""
    return lambda words: make_plan(*split_command(["--config-dir", "my conf", *words.split()]), needed=()).cells
