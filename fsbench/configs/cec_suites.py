"""The CEC suites of test functions. Each function is an option of `dataset`, such as cec2017_f5, that needs no file."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Suite(NamedTuple):
    """`withdrawn` functions were dropped from the competition. They run only when named."""

    functions: int
    dimensions: tuple[int, ...]
    withdrawn: tuple[int, ...] = ()


SUITES = {
    2017: Suite(30, (10, 30, 50, 100), withdrawn=(2,)),
    2020: Suite(10, (5, 10, 15, 20)),
    2022: Suite(12, (10, 20)),
}
# By their paths in a defaults list.
OPTIONS: dict[str, dict[str, Any]] = {
    f"dataset/cec{year}_f{number}": {
        "about": {"summary": f"CEC {year} function {number}"},
        "suite": year,
        "function": number,
        "dimension": 10,
    }
    for year, suite in SUITES.items()
    for number in range(1, suite.functions + 1)
}


def expanded(datasets: Iterable[Any]) -> list[Any]:
    """These data sets, with a suite's functions in place of its name, such as cec2017."""
    members = {
        f"cec{year}": [f"cec{year}_f{n}" for n in range(1, suite.functions + 1) if n not in suite.withdrawn]
        for year, suite in SUITES.items()
    }
    return [member for name in datasets for member in members.get(str(name), [name])]
