"""Writing to the terminal. Users' text is never read as markup or as escape sequences, and a path is never folded."""

from typing import Any

from rich.console import Console
from rich.text import Text

from fsbench.basics.words import printable


class _PlainConsole(Console):
    def render_str(self, text: str, **options: Any) -> Text:
        """Every string that is printed, in a table's cell too, passes through here."""
        shown = "\n".join(map(printable, text.split("\n")))
        return super().render_str(shown.encode(self.encoding, "backslashreplace").decode(self.encoding), **options)


def console(*, stderr: bool = False) -> Console:
    made = _PlainConsole(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True, force_jupyter=False)
    if not made.is_terminal:
        made.width = 1000  # A file or a pipe has no edge.
    return made


def print_prose(text: str) -> None:
    """Break lines between words on a terminal, and nowhere in a file."""
    out = console()
    out.print(text, soft_wrap=not out.is_terminal)
