from pathlib import Path

import pytest

from fsbench import check_optimizer
from fsbench.optimizers import plugins

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("library", ["mealpy", "niapy", "pymoo"])
def test_a_wrapped_algorithm_keeps_the_rules_and_is_stored_under_its_name(cli, library):
    pytest.importorskip(library)
    path = EXAMPLES / f"from_{library}.py"
    (kind,) = plugins.optimizers(plugins.load([path])).values()
    check_optimizer(kind())
    (run,) = cli([f"plugin={path}"], "dataset=wine budget=130 repeats=1").runs.itertuples()
    assert run.evaluations == 130 and kind.display_name in run.extras
