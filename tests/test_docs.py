"""Each example in the manual runs, at reduced size; one that needs a cluster is validated."""

import doctest
import re
import shlex
import shutil
import subprocess
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fsbench.cli.main import report_command, run_command
from fsbench.configs import catalog
from fsbench.planning.plan import make_plan, split_command

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = [path for path in sorted(ROOT.glob("fsbench/**/*.py")) if b">>> " in path.read_bytes()]


def examples(language, by_line):
    for page in PAGES:
        for block in re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M):
            for text in block.splitlines() if by_line else [block]:
                if text.strip():
                    yield pytest.param(text, id=f"{page.name}: {text.splitlines()[0][:70]}")


@pytest.fixture
def users_folder(tmp_path, cli, no_figures):
    """What the examples take for granted: a table of patients, the example plugin, a stored run."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((80, 3)), columns=["age", "bmi", "glucose"])
    table = table.assign(clinic=rng.choice(list("abcdefghijkl"), 80), diagnosis=np.where(table.bmi > 0.5, "yes", "no"))
    table.to_csv(tmp_path / "patients.csv", index=False)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    cli("dataset=wine budget=10 repeats=2")


@pytest.mark.parametrize("line", list(examples("sh", by_line=True)))
def test_command(line, cli, users_folder):
    words = shlex.split(line, comments=True)
    if words[0] == "make":
        subprocess.run([*words, "--dry-run"], cwd=ROOT, check=True, capture_output=True)
        return
    assert words[:2] == ["python", "-m"] and find_spec(words[2])
    module, words = words[2], words[3:]
    given = dict(word.split("=", 1) for word in words if "=" in word)
    if module == "fsbench.report":
        assert cli(words, command=report_command).status == 0
    elif "cluster" in given:
        assert make_plan(*split_command(words), needed=()).cells
    elif module == "fsbench":
        if given.get("dataset", "").startswith("cec2022"):
            pytest.importorskip("minionpy")
        small = {"repeats": 1, "budget": 10}
        if given.get("study") in catalog.options("study"):
            small["dataset"] = "sonar"
        flags = [word for word in words if "=" not in word]
        finished = cli(flags, [f"{key}={value}" for key, value in (given | small).items()], command=run_command)
        assert finished.status == 0, finished.err


@pytest.mark.parametrize("code", list(examples("python", by_line=False)))
def test_python(code, users_folder):
    exec(code, {"__name__": "__main__"})


@pytest.mark.parametrize("text", list(examples("yaml", by_line=False)))
def test_study(text, cli, tmp_path, no_figures):
    (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    assert len(cli("study=mine.yaml repeats=2").runs) == 10  # Of the six cells, one is in both experiments.
    assert "| Chaos helps. |" in (tmp_path / "reports/mine/README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", WITH_EXAMPLES, ids=lambda path: path.name)
def test_docstring(path):
    results = doctest.testmod(import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)))
    assert results.attempted and not results.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
