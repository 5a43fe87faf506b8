"""Errors that a user can mend. The command line prints them as one line, without a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

NO_HYDRA_NODE = (
    "Hydra's launchers, sweepers and hydra.* settings are not used; "
    "set n_jobs for this machine's cores, cluster for a Dask scheduler, and runs_dir and reports_dir for the output"
)


class InputError(ValueError):
    """A setting or a file is wrong. The message names it and what would be right."""


class DataUnavailable(InputError):
    """A data set cannot be had on this machine. A study goes on without it."""


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`: it offers the nearest, or else lists them."""
    by_lower = {option.lower(): option for option in known}
    if nearest := get_close_matches(str(name).lower(), by_lower, n=1):
        return InputError(f"unknown {what} {name!r}; did you mean {by_lower[nearest[0]]!r}?")
    return InputError(f"unknown {what} {name!r}; choose from: {', '.join(sorted(by_lower.values())) or 'nothing'}")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file's name, or a place in it, in front of any complaint."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from error
