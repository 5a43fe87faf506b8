"""Tells the rows that head a table from the titles above them and the data below, and names the columns by them."""

from collections import Counter
from collections.abc import Iterable
from math import prod
from statistics import median

from fsbench.basics.errors import InputError
from fsbench.data.readers.header import USUAL_TARGETS, tidy
from fsbench.data.readers.numerals import is_missing, is_number
from fsbench.data.readers.numeric_header import names_columns

Row = tuple[int, list[str]]  # The number by which the user finds it, and its cells.

_SAMPLE_COLUMNS = 200
_FEWEST_ROWS = 5  # To tell what is usual in a column.
# A row heads the table if data are that odd less often than the first, and is data if more often than the second.
_SURELY_HEADING, _SURELY_DATA = 0.001, 0.05


def find_heading(head: list[Row], *, expect_header: bool, header_rows: int | None) -> range:
    """Which of a table's first rows are its header. The range is empty, at the first row of data, if none is."""
    sample = _Sample([cells for _, cells in head])
    first, has_header = sample.find_start(expect_header)
    end = first + has_header
    while has_header and first and sample.may_head(first - 1):
        # A blank row sets a title apart, but no title has a cell for each of many columns.
        if _gap(head, first) > _gap(head, len(head) - 1) and not _filled(head[first - 1][1]) == sample.width > 3:
            break
        first -= 1
    if end - first > 1 and sample.is_worded(end - 2) and len(head) > end + _FEWEST_ROWS:
        end -= 1  # The row above would do as the header, so this one has to show that it is no data.
    if header_rows is not None:
        return range(first, first + header_rows)
    while has_header and end < len(head) and (chance := sample.chance_of_data(end)) < _SURELY_DATA:
        if chance > _SURELY_HEADING:
            raise InputError(
                f"row {head[end][0]} is unlike the rows below it; give header_rows={end - first + 1} if it is part of "
                f"the header, or header_rows={end - first} if it is data"
            )
        end += 1
    return range(first, end)


def column_names(heading: list[list[str]], target: str | None) -> list[str]:
    """The row that gives each column a name of its own, or else names made from all the rows.

    Where several rows would do, as a survey's codes and questions do, it is the one with the target, or the first.
    """
    wanted = USUAL_TARGETS if target is None else (tidy(str(target)).casefold(),)
    named = [j for j, cells in enumerate(zip(*heading, strict=True)) if any(cells)]
    whole = [row for row in heading if len({row[j] for j in named} - {""}) == len(named)]
    if whole or len(heading) == 1:
        return max(whole or heading, key=lambda row: any(tidy(cell).casefold() in wanted for cell in row))
    names = [""] * len(heading[0])
    for row in heading:
        alike, repeats, left = Counter(names[j] for j in named), Counter(row), ("", "")
        for j in named:
            # A name reaches over the blanks to its right, as a question does over its parts.
            cell = row[j] or (left[1] if row is not heading[-1] and left[0] == names[j] else "")
            left = names[j], cell
            is_filler = names[j] and alike[names[j]] == 1 and repeats[cell] > 1  # Such as "Response".
            if cell and cell != names[j] and not is_filler:
                names[j] = f"{names[j]} - {cell}" if names[j] else cell
    return names


def usual_length(rows: Iterable[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def extent(cells: list[str]) -> int:
    """How many cells there are up to the last that is not blank."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _gap(head: list[Row], n: int) -> int:
    """How many blank rows lie above this one."""
    number, cells = head[n - 1]
    return max(head[n][0] - number - 1 - sum(cell.count("\n") for cell in cells), 0)


class _Sample:
    """A table's first rows, with what is usual in each column."""

    def __init__(self, rows: list[list[str]]) -> None:
        later = rows[len(rows) // 2 :]
        self._rows, self.width = rows, usual_length(later)
        self._title_at_most = max(median(map(_filled, later)) / 2, 1)
        half, width = _SAMPLE_COLUMNS // 2, self.width
        picked = range(width) if width <= _SAMPLE_COLUMNS else [*range(half), *range(width - half, width)]
        self._cells = [[cells[j].strip() if j < len(cells) else "" for j in picked] for cells in rows]
        self._seen = [Counter(c for c in column if not is_missing(c)) for column in zip(*self._cells, strict=True)]
        counted = list(enumerate(self._seen))
        self._numeric = [j for j, seen in counted if 2 * sum(map(is_number, seen.elements())) >= seen.total() > 0]
        self._repeating = [j for j, seen in counted if j not in self._numeric and 0 < 2 * len(seen) <= seen.total()]

    def find_start(self, expect_header: bool) -> tuple[int, bool]:
        """A row of the header and True, or the first row of data and False."""
        leading = []  # The rows that could start the table, down to the first that looks like data.
        for n, cells in enumerate(self._rows):
            alike, unlike = self._agreement(n)
            if self._fits(n) and (_filled(cells) > self._title_at_most or (alike > 1 and not unlike)):
                leading.append(n)
                if alike > unlike:
                    break

        # Of several rows of words (a title, group names, the header, units), the header says the most.
        if worded := [n for n in leading if self.is_worded(n)]:
            return max(reversed(worded), key=lambda n: len(set(self._cells[n]) - {""})), True
        start = leading[0] if leading else 0
        alike, unlike = self._agreement(start)
        if not expect_header:
            return start, unlike > alike
        labels = [cell for cell in self._rows[start] if cell.strip()]
        counts_up = len(labels) > 2 and labels == [str(n) for n in range(len(labels))]  # As pandas names columns.
        if unlike or counts_up or not alike or (start and self._completes(start)):
            return start, True
        first, *rest = self._cells[start:]
        if any(self._seen[j][first[j]] > 1 for j in self._repeating):
            return start, False
        texts = [j for j, seen in enumerate(self._seen) if j not in self._numeric and seen.total() >= 0.9 * len(rest)]
        numbers = [[cells[j] for j in self._numeric] for cells in (first, *rest)]
        return start, names_columns(numbers, unnamed_text=any(not first[j] for j in texts))

    def is_worded(self, n: int) -> bool:
        """Whether no cell is like the others in its column. Files joined end to end repeat their header."""
        copies = self._cells.count(self._cells[n])
        alike, unlike = self._agreement(n, copies if 10 * copies <= len(self._cells) else 1)
        return alike == 0 < unlike

    def may_head(self, n: int) -> bool:
        """Whether a row above the header can be part of it. A title is one cell, or a word and its value."""
        cells = self._rows[n]
        return self._fits(n) and _filled(cells) > 1 and (extent(cells) > 2 or self.width == 2)

    def chance_of_data(self, n: int) -> float:
        """How often a row of data would have cells as odd as this row's, judged by the rows further down."""
        cells, below = self._cells[n], self._cells[n + 2 :]  # The next row may be a header too, with the same words.
        numbers = sum(is_number(cells[j]) for j in self._numeric)
        if len(below) < _FEWEST_ROWS or not self._fits(n):
            return 1.0
        if self._completes(n):
            return 0.0
        if 4 * numbers > len(self._numeric):
            return 1.0
        alike, words, blanks, unlike = numbers, 0, [], []
        for j, column in enumerate(zip(*below, strict=True)):
            seen = Counter(cell for cell in column if not is_missing(cell))
            if is_missing(cells[j]):
                blanks.append(len(below) - seen.total())
            elif cells[j] in seen:
                alike += len(seen) > 1 and not is_number(cells[j])  # A ticked box repeats the name of its column.
            elif j in self._repeating:
                unlike.append(sum(count == 1 for count in seen.values()))
            elif j in self._numeric and not is_number(cells[j]):
                unlike.append(sum(count for cell, count in seen.items() if not is_number(cell)))
                words += 1
        if not unlike or (alike and words <= 3 * alike):
            return 1.0
        return prod((count + 1) / (len(below) + 1) for count in unlike + blanks)

    def _completes(self, n: int) -> bool:
        """Whether a row names the columns under a name that spans several, and is blank where data never are."""
        upper, cells, below = self._cells[n - 1], self._cells[n], self._cells[n + 1 :]
        used = [j for j in range(len(cells)) if any(row[j] for row in below)]
        spanned = [j for j in used if not upper[j] and any(upper[:j])]
        never_blank = [j for j in used if upper[j] and all(row[j] for row in below)]
        fills_gaps = len(spanned) > 1 and all(cells[j] for j in spanned)
        return self.may_head(n - 1) and fills_gaps and not all(cells[j] for j in never_blank)

    def _fits(self, n: int) -> bool:
        return len(self._rows[n]) >= self.width - 1 and extent(self._rows[n]) <= self.width

    def _agreement(self, n: int, copies: int = 1) -> tuple[int, int]:
        """How many of a row's cells are like the others in their column, and how many are not."""
        cells = self._cells[n]
        alike = [is_number(cells[j]) for j in self._numeric if not is_missing(cells[j])]
        alike += [self._seen[j][cells[j]] > copies for j in self._repeating if not is_missing(cells[j])]
        return sum(alike), len(alike) - sum(alike)
