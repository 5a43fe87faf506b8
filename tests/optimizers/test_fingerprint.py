from fsbench.store import fingerprint

SOURCE = '''
def step(x: float, *, rate=0.5) -> str:
    """Move."""
    return f"{x * rate:{x}.2f} é {None!r}"  # A comment.


class Empty:
    pass
'''


def test_comments_docstrings_and_layout_do_not_count():
    same = SOURCE.replace('"""Move."""', "").replace("# A comment.", "").replace("x: float, *", "\n  x:float,*")
    assert fingerprint.of_source(same) == fingerprint.of_source(SOURCE)
    assert fingerprint.of_source(SOURCE.replace("0.5", "0.6")) != fingerprint.of_source(SOURCE)


def test_every_version_of_python_agrees():
    assert fingerprint.of_source(SOURCE) == "d574357894f4618e"  # As Python 3.11, 3.12 and 3.13 each give it.
