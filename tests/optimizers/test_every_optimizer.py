import pytest

from fsbench import check_optimizer
from fsbench.configs import catalog
from fsbench.optimizers import registry


@pytest.fixture(params=registry.ids())
def name(request):
    return request.param


def test_keeps_the_shared_rules(name):
    if name == "abess":
        pytest.importorskip("abess")
    check_optimizer(registry.make_optimizer(name))


def test_is_described(name):
    about = catalog.load("optimizer", name)["about"]
    assert set(about) == {"label", "summary", "citation", "mark", "evaluations", "departures"}
    assert about["mark"] in {"paper", "checked", "recalled", "reconstructed", "ours"}
