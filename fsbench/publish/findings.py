"""The one page that sums up all published studies."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from fsbench.analysis.papers.claims import CLAIM_RULE
from fsbench.analysis.papers.verdicts import MEAN_VERDICTS
from fsbench.basics.errors import InputError
from fsbench.report.content import PageTable, Report
from fsbench.report.tables.plain_text import as_markdown, markdown_text
from fsbench.store.atomic import write_atomically

_OPENING = """\
# Findings

What we ran and what we saw. Where a paper is silent or unclear, the reading is ours, and so is every method marked as
reconstructed; each study's page lists these. A mean that we do not reproduce, or a claim that our runs contradict,
may follow from our reading as well as from the paper. `make reports` writes this page from the archives.
"""


def require_ours(folder: Path) -> None:
    """Refuse a folder whose README.md is not this page, which is known by its opening words."""
    page = folder / "README.md"
    if page.exists() and page.read_bytes().split()[:10] != _OPENING.encode().split()[:10]:
        raise InputError(f"{page} is not the page of findings; move it, or choose another reports_dir")


def write_findings(reports: Mapping[str, Report], folder: Path) -> Path:
    parts = [_OPENING, as_markdown(_papers(reports))]
    for name, report in sorted(reports.items(), key=lambda pair: not _is_paper(pair[1])):
        parts.append(f"## [{markdown_text(report.title)}]({name}/README.md)\n")
        parts.append("".join(f"- {markdown_text(line)}\n" for line in [*report.warnings, *report.findings]))
        if _is_paper(report):
            plots = report.sections[0].plots
        else:
            plots = [plot for section in report.sections for plot in section.plots if plot.name.endswith("_ranks")]
        parts += [f"![{markdown_text(plot.title)}]({name}/figures/{plot.name}.png)\n" for plot in plots]
    write_atomically(folder / "README.md", "\n".join(parts).encode())
    return folder / "README.md"


def _is_paper(report: Report) -> bool:
    return bool(report.tally and any(report.tally.claims.values()))


def _papers(reports: Mapping[str, Report]) -> PageTable:
    header = ["Study", "Runs", "Proposed method's means reproduced", "All means reproduced", "Better", "Worse"]
    header += ["Not comparable", "Claims upheld", "Contradicted", "Inconclusive", "Untestable", "CPU hours"]
    table = PageTable("studies", "The studies", header)
    for name, report in sorted(reports.items(), key=lambda pair: not _is_paper(pair[1])):
        if (tally := report.tally) is None:
            continue
        means = [_share(tally.own), _share(tally.cells), *(str(tally.cells[word]) for word in MEAN_VERDICTS[1:4])]
        claims = [str(len(own)) if _is_paper(report) else "–" for own in tally.claims.values()]
        table.add(name, f"{tally.runs:,}", *(means if tally.cells else "–" * 5), *claims, f"{tally.seconds / 3600:.2f}")
        if tally.timed:
            ours, theirs = (seconds / 3600 for seconds in tally.timed)
            table.notes.append(
                f"By the times that its paper prints, the runs of {name} took {theirs:,.0f} hours. The same runs take "
                f"{ours:.2f} CPU hours here, on another machine."
            )
    table.notes[:0] = [
        "“Better” and “Worse” count our means that miss the printed ones. Each distinct mean counts once, and a dash "
        "marks a study with no printed means. Hours are search time.",
        CLAIM_RULE,
    ]
    return table


def _share(verdicts: Counter[str]) -> str:
    return f"{verdicts['reproduced']} of {sum(verdicts[word] for word in MEAN_VERDICTS[:3])}"
