"""What a Python file says, apart from its comments, docstrings and layout, and what it imports."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import Any


@lru_cache(maxsize=256)
def outline(source: str) -> str:
    """The syntax tree as text, which is the same in every version of Python."""
    return _outline(ast.parse(source))


def imports(source: str, package: str = "") -> Iterator[str]:
    """Every dotted name that may be a module which `source` imports, inside functions too.

    `package` is what a relative import starts from.
    """
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package.split(".") if package and node.level else []
            parts = [*start[: len(start) + 1 - node.level], *filter(None, [node.module])]
            yield from filter(None, [".".join(parts)])
            yield from (".".join([*parts, alias.name]) for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            yield from (str(name.value) for name in node.args[:1] if isinstance(name, ast.Constant))


def _outline(node: Any) -> str:
    if isinstance(node, list):
        return f"[{','.join(_outline(item) for item in node if not _is_docstring(item))}]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    # Unlike `ast.dump`, leave out empty fields: new versions of Python add them.
    filled = [(name, value) for name, value in ast.iter_fields(node) if value is not None and value != []]
    if isinstance(node, ast.JoinedStr):  # Some versions pad an f-string with empty pieces.
        filled = [("values", [piece for piece in node.values if getattr(piece, "value", None) != ""])]
    return f"{type(node).__name__}({','.join(f'{name}={_outline(value)}' for name, value in filled)})"


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
