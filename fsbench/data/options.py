"""What the user may say about how a table is read."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Columns are given by name in any letter case, or else by position from 0.

    Attributes
    ----------
    target : str, optional
        What to predict. By default the one column named class, label, target or y.
    event : str, optional
        Says whether the target, a survival time, ended in the event. `status:dead` also names the value that does.
    weights : str, optional
        How much each row counts.
    groups : str, optional
        Rows that share a value in this column stay on one side of every split. By default subjects and copies do;
        "none" switches that off.
    time : str, optional
        Splits go forward in this column of dates or numbers. By default they do if the rows are a time series; "none"
        switches that off.
    drop : sequence of str
        Columns to leave out, beside identifiers and dates.
    keep : sequence of str
        Columns to take as they are written, whatever they look like. A target named here holds classes.
    missing : sequence of str
        Further words or numbers that mark a missing value. With "none" among them, no codes such as -999 are inferred.
    header_rows : int, optional
        How many rows the header has, where the file leaves that unclear.
    encoding : str, optional
        That of a text file.
    transpose : bool
        Whether the source has a row for each feature.
    """

    target: str | None = None
    event: str | None = None
    weights: str | None = None
    groups: str | None = None
    time: str | None = None
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    missing: Sequence[str] = ()
    header_rows: int | None = None
    encoding: str | None = None
    transpose: bool = False

    @property
    def marks(self) -> frozenset[str]:
        """The stated marks of a missing value, in lower case."""
        return frozenset(str(mark).strip().casefold() for mark in self.missing) - {"none"}

    @property
    def infers_codes(self) -> bool:
        return all(str(mark).casefold() != "none" for mark in self.missing)
