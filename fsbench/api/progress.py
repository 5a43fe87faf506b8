"""Showing how far the runs are: a bar in a terminal or a notebook, and a line now and then in a log."""

import html
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from time import monotonic

from fsbench.basics.terminal import console
from fsbench.basics.words import duration
from fsbench.running.runner import Task

_LONG_WAIT = 60  # Seconds from which the user is told how long the runs will take.
_LOG_EVERY = 30  # Seconds between progress lines where there is no terminal to draw a bar on.
_REDRAW_EVERY = 0.25

Draw = Callable[[float, str], None]  # Takes the share of the work that is done, and a line that says so.


class Progress:
    """Shows nothing if it is not `verbose`."""

    def __init__(self, verbose: bool = True) -> None:
        self.verbose = verbose
        self._in_notebook = _in_notebook()
        self._console = console(stderr=not self._in_notebook)  # A notebook shows stderr as an error.

    def say(self, text: str) -> None:
        if self.verbose:
            self._console.print(text)

    @contextmanager
    def following(self, tasks: Sequence[Task], cores: int) -> Iterator[Callable[[Task], None]]:
        """Yields the function to call with each task that is over."""
        if not self.verbose:
            yield lambda task: None
            return
        from fsbench.running.cost import weight

        total, done, count = sum(map(weight, tasks)), 0.0, 0
        with self._bar() as draw:
            draw(0, f"0/{len(tasks):,} runs (the very first start compiles the evaluator)")
            warned = self._warn_of(_estimate(tasks) / max(cores, 1))
            start, at_start = monotonic(), 0.0

            def advance(task: Task) -> None:
                nonlocal done, count, start, at_start, warned
                done, count = done + weight(task), count + 1
                status = f"{count:,}/{len(tasks):,} runs"
                if count <= cores:  # Each worker's first run includes its start, which says nothing of the pace.
                    start, at_start = monotonic(), done
                elif count < len(tasks):
                    left = (monotonic() - start) * max(total - done, 0) / (done - at_start)
                    status += f", about {duration(left)} left"
                    warned = warned or (monotonic() - start > 1 and self._warn_of(left))
                draw(1 if count == len(tasks) else done / total, status)

            yield advance

    def _warn_of(self, seconds: float) -> bool:
        if seconds >= _LONG_WAIT:
            self.say(
                f"This may take about {duration(seconds)}. To shorten it, lower budget, repeats or max_features, or "
                "search a sample of a tall table (max_rows=5000). Ctrl-C keeps the runs that are stored."
            )
        return seconds >= _LONG_WAIT

    def _bar(self) -> AbstractContextManager[Draw]:
        if self._in_notebook:
            return _notebook_bar()
        return self._terminal_bar() if self._console.is_terminal else self._log_lines()

    @contextmanager
    def _terminal_bar(self) -> Iterator[Draw]:
        from rich import progress

        columns = progress.BarColumn(), progress.TimeElapsedColumn(), progress.TextColumn("{task.description}")
        with progress.Progress(*columns, console=self._console, transient=True, refresh_per_second=4) as bar:
            line = bar.add_task("", total=1)
            yield lambda share, status: bar.update(line, completed=share, description=status)

    @contextmanager
    def _log_lines(self) -> Iterator[Draw]:
        logged = monotonic()

        def draw(share: float, status: str) -> None:
            nonlocal logged
            if monotonic() - logged > _LOG_EVERY:
                self.say(status)
                logged = monotonic()

        yield draw


@contextmanager
def _notebook_bar() -> Iterator[Draw]:
    """One output that is updated in place, which needs no widgets."""
    from IPython.display import DisplayHandle

    handle, drawn = DisplayHandle(), None

    def draw(share: float, status: str) -> None:
        nonlocal drawn
        if drawn is None or share == 1 or monotonic() - drawn > _REDRAW_EVERY:
            bar = f'<progress value="{share:.3f}"></progress> {html.escape(status)}'
            (handle.display if drawn is None else handle.update)({"text/html": bar, "text/plain": status}, raw=True)
            drawn = monotonic()

    yield draw


def _in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _estimate(tasks: Sequence[Task]) -> float:
    from fsbench.running.cost import measured_seconds

    try:
        return measured_seconds(tasks)
    except Exception:  # A model may refuse the table. Its runs will say so, and the others must still start.
        return 0.0
