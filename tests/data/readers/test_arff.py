"""ARFF as Weka reads it."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

HEAD = "@relation r\n@attribute a numeric\n@attribute b {u,v}\n@attribute class {p,q}\n@data\n"
ROWS = "1.5,u,p\n?,v,q\n" * 6


@pytest.mark.parametrize(
    "text",
    [
        HEAD + ROWS.replace(",", "\t"),
        HEAD + ROWS.replace(",", "  "),
        HEAD + ROWS.replace(",", " , "),
        HEAD + ROWS.replace("\n", ",\n"),
        HEAD + ROWS.replace("\n", " % it's a note, {x}\n"),
        HEAD + ROWS.replace("p\n", "p, {2.5}\n").replace("q\n", "q {1}\n"),
        HEAD + "{0 1.5}, {3}\n{0 ?, 1 'v', 2 q} % sparse\n" * 6,
        HEAD + ROWS.replace("?", "'?'").replace("u", '"u"'),
        HEAD + ROWS.replace("?", ""),
        HEAD.replace(" ", "\t") + ROWS,
        HEAD.replace("{p,q}", "{ 'p' , 'q' }").replace(" {u,v}", "{u v}") + ROWS,
        HEAD.replace("\n", " % note\n").replace("@attribute", "  @ATTRIBUTE") + "% note\n\n" + ROWS,
    ],
    ids=range(12),
)
def test_spellings_of_one_table(load, text):
    table = load(text, "t.arff", infer=False)
    assert_array_equal(table.X, [[1.5, 0], [np.nan, 1]] * 6)
    assert (table.columns, table.y.tolist()) == (("a", "b"), [0, 1] * 6)
    assert table.categorical.tolist() == [False, True]


def test_a_declared_question_mark_is_a_level_only_in_quotation_marks(load):
    table = load(HEAD.replace("{u,v}", "{'?','Y'}") + "1,'?',p\n2,Y,q\n3,?,q\n" * 4, "t.arff", infer=False)
    assert_array_equal(table.X[:3, 1], [0, 1, np.nan])


@pytest.mark.parametrize(
    ("written", "name"),
    [("'due date known'", "due date known"), ('"is real, 5% {x}"', "is real, 5% {x}"), (r"'it\'s'", "it's")],
)
def test_a_quoted_name_and_its_type_are_kept(load, written, name):
    table = load(HEAD.replace("b {u,v}", f"{written} {{1,2}}") + "1,1,p\n2,2,q\n" * 6, "t.arff")
    assert (table.columns, table.categorical.tolist()) == (("a", name), [False, True])


def test_levels_may_hold_separators(load):
    head = HEAD.replace("{p,q}", "{'a, b % c', New York}")
    assert load(head + "1,u,'a, b % c'\n2,v,New York\n" * 6, "t.arff").classes == ("New York", "a, b % c")


@pytest.mark.parametrize(
    ("form", "cell", "days"),
    [
        ('"yyyyMMdd"', "19700201", 31),
        ("'MM/dd/yyyy HH:mm'", "'02/01/1970 12:00'", 31.5),
        ("\"dd-MMM-yy'T'HH\"", "01-Feb-70T06", 31.25),
        ("yyyy", "1971", 365),
        ("", "1970-02-01T18:00:00", 31.75),
    ],
)
def test_a_declared_date_is_a_date(load, form, cell, days):
    text = HEAD.replace("a numeric", f"a date {form}") + ROWS.replace("1.5", cell)
    assert load(text, "t.arff").columns == ("b",)
    assert_array_equal(load(text, "t.arff", keep=["a"], infer=False).X[:2, 0], [days, np.nan])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + ROWS + "1,u\n", "data row 13 is not valid ARFF: it has 2 values where the header declares 3"),
        (HEAD + "1,'u,p\n", "quotation mark is not closed"),
        (HEAD + "{7 1}\n", "a position below 3"),
        (HEAD.replace("numeric", "relational") + ROWS, "attribute 'a' must be numeric"),
        (HEAD.replace("numeric", "date yyyyMMdd") + ROWS, "'1.5' in 'a' is not a date of the form yyyyMMdd"),
        (HEAD.replace("@data\n", ""), "then @data"),
    ],
    ids=range(6),
)
def test_faults_are_named(refusal, text, message):
    assert message in refusal(text, "t.arff")
