import shutil

from fsbench.optimizers import fingerprint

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


def test_the_modules_that_a_method_uses_count_and_others_do_not(tmp_path, monkeypatch):
    folder = shutil.copytree(fingerprint._FOLDER, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(fingerprint, "_FOLDER", folder)
    monkeypatch.setattr(fingerprint, "_parse_module", fingerprint._parse_module.__wrapped__)

    def after_editing(module):
        with (folder / module).open("a") as file:
            file.write("EDITED = 1\n")
        return fingerprint.of_method("dragonfly.Dragonfly")

    before = fingerprint.of_method("dragonfly.Dragonfly")
    assert after_editing("random_search.py") == before
    assert after_editing("chaos.py") != before
