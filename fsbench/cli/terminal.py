"""Writing to the terminal. Users' text is never read as markup, and a path is never folded."""

from rich.console import Console


def console(*, stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
    if not made.is_terminal:
        made.width = 1000  # A file or a pipe has no edge.
    return made


def print_prose(text: str) -> None:
    """Break lines between words on a terminal, and nowhere in a file."""
    out = console()
    out.print(text, soft_wrap=not out.is_terminal)


def duration(seconds: float) -> str:
    for size, unit in ((86400, "days"), (3600, "hours"), (60, "minutes")):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} seconds"
