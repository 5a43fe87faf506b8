"""A hash of the code that an optimizer runs, blind to comments, docstrings, layout and Python's version."""

import ast
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from fsbench.optimizers.methods import METHODS

_PACKAGE = "fsbench.optimizers"
_FOLDER = Path(__file__).parents[1] / "optimizers"


def of_method(method: str) -> str | None:
    """The fingerprint of a built-in `module.Class`, or None if there is no such module."""
    return METHODS[method][1] if method in METHODS else None


def of_source(source: str) -> str:
    """The fingerprint of a plugin's text."""
    shape, used = _parse(source)
    return _digest([shape], used)


def _digest(shapes: list[str], modules: set[str]) -> str:
    found: dict[str, str] = {}
    waiting = set(modules)
    while waiting:
        module = waiting.pop()
        found[module], used = _parse_module(module)
        waiting |= used - found.keys()
    return hashlib.sha256("\n".join(shapes + [found[module] for module in sorted(found)]).encode()).hexdigest()[:16]


def _path(module: str) -> Path:
    return _FOLDER / f"{module.replace('.', '/')}.py"


@cache
def _parse_module(module: str) -> tuple[str, set[str]]:
    return _parse(_path(module).read_text(encoding="utf-8"))


def _parse(source: str) -> tuple[str, set[str]]:
    """The code's shape, and the optimizer modules that it imports anywhere."""
    imported: list[str] = []
    shape = _shape(ast.parse(source), imported)
    inside = {name.removeprefix(f"{_PACKAGE}.") for name in imported if name.startswith(f"{_PACKAGE}.")}
    return shape, {module for module in inside if _path(module).is_file()}


def _shape(node: Any, imported: list[str]) -> str:
    if isinstance(node, list):
        return f"[{','.join(_shape(item, imported) for item in node if not _is_inert(item))}]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    if isinstance(node, ast.Import):
        imported += [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        imported += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    # Unlike `ast.dump`, leave out empty fields: new versions of Python add them.
    filled = [(name, value) for name, value in ast.iter_fields(node) if value is not None and value != []]
    if isinstance(node, ast.JoinedStr):  # Some versions pad an f-string with empty pieces.
        filled = [("values", [piece for piece in node.values if getattr(piece, "value", None) != ""])]
    return f"{type(node).__name__}({','.join(f'{name}={_shape(value, imported)}' for name, value in filled)})"


def _is_inert(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
