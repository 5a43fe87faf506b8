"""The numbers that the papers print: one CSV file for each paper, and one of their data sets."""

import csv
from functools import cache
from pathlib import Path

from fsbench.analysis.papers.verdicts import Paper
from fsbench.analysis.report_spec import Published, require_known


@cache
def records(name: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def load_paper(entry: Published, changed: str = "") -> Paper:
    require_known("paper", [entry.paper], {record["paper"] for record in records("datasets")})
    sizes = {record["dataset"]: record for record in records("datasets") if record["paper"] == entry.paper}
    return Paper(entry, records(entry.paper), sizes, changed)
