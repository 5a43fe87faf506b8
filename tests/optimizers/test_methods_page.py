from pathlib import Path

from fsbench.optimizers.methods_page import page

PAGE = Path(__file__).parents[2] / "docs" / "methods.md"


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run: python -m fsbench.optimizers.methods_page docs/methods.md"


def test_a_method_is_shown_with_the_settings_that_affect_it():
    section = page().split("### `bda`")[1].split("###")[0]
    assert all(f"`{pair}`" in section for pair in ["chaotic_map=null", "population=24", "epd=false"])
    assert "crossover_growth" not in section


def test_a_variant_is_shown_by_what_sets_it_apart():
    section = page().split("### `cbda_v2`")[1].split("###")[0]
    assert "as [`cbda`](#cbda), with `epd=false`, without `ranking`, `c`, `crossover_growth`" in section
    assert "Source" not in section
