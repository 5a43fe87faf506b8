"""The names of a sheet's columns, and which column a setting means."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches

from fsbench.basics.errors import InputError
from fsbench.data.readers.sheet import Sheet, listed
from fsbench.data.table import unnamed_columns

USUAL_TARGETS = ("class", "label", "target", "y")


class Header:
    """A sheet's columns, without those that have neither a name nor a value.

    Attributes
    ----------
    positions : list of int
        Where each is in the sheet.
    written : dict of int to str
        Their names as written, by position; empty for a file without a header.
    names : dict of int to str
        A distinct name for each, by position.
    """

    def __init__(self, sheet: Sheet) -> None:
        self._declared_targets, self._heading = sheet.targets, sheet.heading
        written = [tidy(name) for name in sheet.names] if sheet.names is not None else [""] * sheet.width
        self.positions = [j for j, name in enumerate(written) if name or not sheet.is_empty(j)]
        self.written = {j: written[j] for j in self.positions} if sheet.names is not None else {}
        self.names: dict[int, str] = {}
        reserved, taken = set(written), set()
        for position, fallback in zip(self.positions, unnamed_columns(len(self.positions)), strict=True):
            name = stem = written[position] or fallback
            copy = 0
            while name in taken or (name != written[position] and name in reserved):
                copy += 1
                name = f"{stem}.{copy}"
            taken.add(name)
            self.names[position] = name

    def find(self, setting: str, value: str) -> int:
        """The column with this name, in any letter case, or else at this position from 0."""
        wanted = tidy(str(value))
        for matches in (
            [j for j, name in self.written.items() if name == wanted],
            [j for j, name in self.names.items() if name == wanted],
            [j for j, name in self.names.items() if name.casefold() == wanted.casefold()],
            self._headed_by([wanted.casefold()]),
        ):
            if len(matches) == 1:
                return matches[0]
            if matches:
                places = listed(map(self.positions.index, matches))
                raise InputError(f"{setting}={value!r} fits the columns at positions {places}; give one position")
        count = len(self.positions)
        if re.fullmatch(r"-?\d{1,9}", wanted):
            if -count <= int(wanted) < count:
                return self.positions[int(wanted)]
            raise InputError(f"{setting}={value} is past the last column; positions run from 0 to {count - 1}")
        by_lower = {name.casefold(): name for name in self.names.values()}
        nearest = get_close_matches(wanted.casefold(), by_lower, n=1)
        hint = f"did you mean {by_lower[nearest[0]]!r}?" if nearest else f"the columns are {self._listed()}"
        raise InputError(f"{setting}={value!r} is not a column; {hint}")

    def usual_targets(self) -> list[int]:
        if self._declared_targets:
            return [self.find("target", name) for name in self._declared_targets]
        return [j for j, name in self.written.items() if name.casefold() in USUAL_TARGETS] or self._headed_by(
            USUAL_TARGETS
        )

    def _headed_by(self, words: Collection[str]) -> list[int]:
        """The columns with one of these words in any row of a header that has several."""
        rows = self._heading if len(self._heading) > 1 else ()
        return [j for j in self.positions if any(tidy(row[j]).casefold() in words for row in rows)]

    def find_target(self, target: str | None) -> int:
        if target is not None:
            return self.find("target", target)
        usual = self.usual_targets()
        if len(usual) == 1:
            return usual[0]
        if usual:
            raise InputError(f"{listed(self.names[j] for j in usual)} could each be the label; choose with target=")
        raise InputError(
            f"say which column is the label with target=NAME or target=POSITION (from 0); the columns are "
            f"{self._listed()}"
        )

    def _listed(self) -> str:
        return listed(self.names.values(), most=40 if self.written else 4)


def tidy(name: str) -> str:
    """A name as it looks: accents composed, spaces single, and no control characters."""
    if name.isascii() and name.isidentifier():
        return name
    visible = re.sub(r"[\x00-\x1f\x7f-\x9f\u200b\ufeff]", " ", name)
    return " ".join(unicodedata.normalize("NFC", visible).split())
