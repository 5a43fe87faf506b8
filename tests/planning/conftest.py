import pytest

from fsbench.planning.plan import make_plan, split_command


@pytest.fixture
def cells(conf):
    """The cells of a command that may use the files written with `conf`."""
    return lambda words: make_plan(*split_command(["--config-dir", "my conf", *words.split()]), needed=()).cells
