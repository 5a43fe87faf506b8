import pytest

from fsbench.basics.errors import InputError
from fsbench.configs import catalog
from fsbench.report.build import check_study, report_study
from fsbench.store.cells import Study

TABLE = {"name": "t", "kind": "summary", "published": 5}
FIRST = {"text": "First.", "kind": "order", "experiment": "e", "order": ["cbda"]}


def make_study(cells, datasets=("sonar",), tables=(TABLE,), claims=(), **fields):
    report = {
        "published": {"paper": "cbda", "credit": "Liu et al.", "runs": 30},
        "sections": [{"title": "All", "experiment": "e", "tables": list(tables)}],
        "claims": list(claims),
    }
    experiments = {"e": {"dataset": list(datasets), "optimizer": ["cbda", "cbda_v1"]}}
    definition = {"experiments": experiments, "report": report}
    return Study(name="s", definition=definition, experiments={"e": cells}, **fields)


def build(bench, *args, **keys):
    report_study(make_study(*args, **keys), bench.store, bench.out, figures=False)


# Table 5 has 0.0809 ± 0.0121 on sonar, and 0.2557 ± 0 on diabetes.
@pytest.mark.parametrize(
    ("dataset", "mean", "verdict"),
    [
        ("sonar", 0.09305, "reproduced"),
        ("sonar", 0.09306, "worse"),
        ("sonar", 0.0687, "better"),
        ("diabetes", 0.2587, "reproduced"),
        ("diabetes", 0.2588, "worse"),
    ],
)
def test_the_verdict_rule_at_its_edges(bench, dataset, mean, verdict):
    build(bench, [bench.add(dataset, "cbda", [mean] * 2)], [dataset])
    assert bench.table("t_cells")[1][-2] == verdict


def test_the_difference_in_standard_errors(bench):
    build(bench, [bench.add("sonar", "cbda", [0.0909] * 2)])
    assert bench.table("t_cells")[1][-4:-2] == ["0.0100", "4.5"]  # 0.01 / (0.0121 / sqrt(30))


def test_the_held_out_table_shows_the_papers_accuracy(bench):
    cell = bench.add("sonar", "cbda", [0.1] * 2, test_accuracy=0.8)
    build(bench, [cell], tables=[TABLE | {"kind": "held_out", "published": 7}])
    assert bench.table("t")[1][-1] == "0.9221"


def test_a_bare_printed_one_does_not_excuse_half_a_unit(bench):
    table = TABLE | {"published": 7, "measure": "search_accuracy"}
    build(bench, [bench.add("exactly", "cbda", [0.1] * 2)], ["exactly"], [table])
    assert bench.table("t_cells")[1][-2] == "worse"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ({}, "upheld"),
        ({"order": ["cbda_v1", "cbda"]}, "contradicted"),
        ({"measure": "search_accuracy", "by": "wins"}, "upheld"),
        ({"kind": "leads", "method": "cbda", "count": 1}, "upheld"),
        ({"kind": "leads", "method": "cbda_v1"}, "contradicted"),
        ({"kind": "leads", "method": "cbda", "measure": "n_selected", "strictly": True}, "contradicted"),
        ({"kind": "leads", "method": "cbda", "run": 15}, "inconclusive"),
        ({"kind": "leads", "method": "cbda", "run": 31}, "untestable"),
        ({"kind": "differs", "method": "cbda", "count": 1}, "upheld"),
        ({"kind": "differs", "method": "cbda", "count": 0}, "contradicted"),
    ],
)
def test_claims_are_computed_and_ignore_plugins(bench, claim, verdict):
    runs = {"cbda": [0.1] * 14 + [0.3] + [0.1] * 15, "cbda_v1": [0.2] * 30, "mine": [0.0]}
    build(bench, [bench.add("sonar", name, values) for name, values in runs.items()], claims=[FIRST | claim])
    assert bench.table("claims")[1][1] == verdict


@pytest.mark.parametrize(
    ("optimizers", "keys", "reason"),
    [
        (["cbda"], {"overrides": {"optimizer": ["cbda"]}}, "leaves out cbda_v1"),
        (["cbda", "cbda_v1"], {"datasets": ["sonar", "semeion"], "missing": {"semeion": "supply it"}}, "on semeion"),
        (["cbda", "cbda_v1"], {"overrides": {"budget": 50}}, "budget=50"),
    ],
)
def test_a_claim_on_a_changed_or_partial_study_is_untestable(bench, optimizers, keys, reason):
    build(bench, [bench.add("sonar", name, [0.08] * 2) for name in optimizers], claims=[FIRST], **keys)
    _, verdict, grounds = bench.table("claims")[1]
    assert verdict == "untestable"
    assert reason in grounds
    assert (bench.table("t_cells")[1][-2] == "not comparable") == ("budget" in reason)


def test_the_cbda_study_reports_on_a_quick_fragment(bench):
    definition = catalog.load("study", "cbda")
    cells = [bench.add("wdbc", name, [0.0389] * 3) for name in ("cbda", "cbda_v1")]
    experiments = {name: [] for name in definition["experiments"]} | {"ablations": cells}
    study = Study(name="cbda", definition=definition, experiments=experiments, overrides={"repeats": 3})
    report_study(study, bench.store, bench.out, figures=False)
    assert [line[0] for line in bench.table("table05") if line[1:3] == ["Verdict", "reproduced"]] == [
        "breastew",
        "wdbc",
    ]
    for words in ("Quick version", "our inference", "suspect"):
        assert words in bench.text()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": "sumary"}, "section 1: table 1: unknown kind 'sumary'; did you mean 'summary'"),
        ({"mesure": "fitness"}, "unknown key 'mesure'"),
        ({"measure": "speed"}, "unknown measure"),
        ({"experiment": "f"}, "unknown experiment"),
        ({"name": "../t"}, "letters, digits"),
        ({"published": 7}, "no Table 7 of fitness"),
        ({"reference": "cdba"}, "unknown optimizer"),
        ({"rows": ["sonr"]}, "unknown row"),
    ],
)
def test_a_wrong_entry_is_refused_with_its_place(change, message):
    with pytest.raises(InputError, match=message):
        check_study(make_study([], tables=[TABLE | change]))
