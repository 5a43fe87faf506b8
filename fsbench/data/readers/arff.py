"""Reads ARFF, dense or sparse, by Weka's rules.

Commas and white space divide values, `%` starts a comment, and only a `?` without quotation marks is a missing value.
SciPy's reader and liac-arff each break some of these rules.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fsbench.basics.errors import InputError
from fsbench.data.readers.dates import is_date
from fsbench.data.readers.sheet import Sheet, TextColumns, listed
from fsbench.data.readers.table_file import TableFile

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"""{_QUOTED}|%.*|[{{}},]|[^\s,{{}}%'"][^\s,{{}}%]*|['"].*""")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_SPECIAL = re.compile(r"""['"{}%]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_QUESTION_MARK = "<\0?>"  # Stands for the level '?', as a bare ? is a missing value. No file's text holds a NUL.
# From the letters of Java's SimpleDateFormat to strptime's, longest first.
_DATE_FIELDS = {
    "yyyy": "%Y",
    "yy": "%y",
    "MMMM": "%B",
    "MMM": "%b",
    "M": "%m",
    "d": "%d",
    "D": "%j",
    "EEEE": "%A",
    "E": "%a",
    "H": "%H",
    "h": "%I",
    "m": "%M",
    "s": "%S",
    "S": "%f",
    "a": "%p",
    "Z": "%z",
    "X": "%z",
    "z": "%Z",
    "y": "%Y",
}


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str  # numeric, string, date or nominal
    levels: tuple[str, ...] = ()
    date_format: str = ""


def read_arff(file: TableFile) -> list[Sheet]:
    lines = (line for line in map(str.strip, file.lines()) if line and not line.startswith("%"))
    attributes = list(_header(lines))
    width = len(attributes)
    file.check_shape(file.height - width, width)
    omitted = [attribute.levels[0] if attribute.levels else "0" for attribute in attributes]
    columns, count, weighted = TextColumns(width), 0, False
    for count, line in enumerate(lines, 1):
        try:
            cells, has_weight = _row(line, omitted)
        except InputError as error:
            raise InputError(f"data row {count} is not valid ARFF: {error}") from None
        columns.add(cells)
        weighted |= has_weight
    typed = {j: _typed(each, columns(j)) for j, each in enumerate(attributes) if each.kind in ("nominal", "date")}

    def column(position: int) -> pa.Array:
        """Numbers stay text, so that they are read and checked as in every other format."""
        return typed[position] if position in typed else _without_question_marks(columns(position))

    return [
        Sheet(
            names=[attribute.name for attribute in attributes],
            width=width,
            column=column,
            rows=np.arange(1, count + 1),
            stored_numbers={j for j, attribute in enumerate(attributes) if attribute.kind == "numeric"},
            notes=["ignored the weights of its rows: each row counts once"] if weighted else [],
        )
    ]


def _header(lines: Iterator[str]) -> Iterator[_Attribute]:
    found = False
    for line in lines:
        if line.lower().startswith("@data") and found:
            return
        if declaration := _ATTRIBUTE.fullmatch(line):
            found = True
            yield _attribute(_unquoted(declaration[1]), declaration[2])
        elif line.strip(",") and not line.lower().startswith("@relation"):
            raise InputError(f"its header is not valid ARFF: {line[:60]!r} is no @relation, @attribute or @data")
    raise InputError("its header is not valid ARFF: it needs @attribute lines and then @data")


def _attribute(name: str, declaration: str) -> _Attribute:
    tokens = _tokens(declaration) or [""]
    kind = tokens[0].lower().partition("[")[0]
    if kind == "{" and "}" in tokens:
        inside = tokens[1 : tokens.index("}")]
        # Weka divides {New York, Rome} in three; whoever wrote it meant two, so both readings are levels.
        levels = [*_between_commas(inside), *(_value(token) for token in inside if token != ",")]
        return _Attribute(name, "nominal", levels=tuple(levels))
    if kind in ("numeric", "real", "integer", "string"):
        return _Attribute(name, "string" if kind == "string" else "numeric")
    if kind == "date":
        return _Attribute(name, "date", date_format=" ".join(map(_unquoted, tokens[1:])))
    raise InputError(
        f"its header is not valid ARFF: attribute {name!r} must be numeric, string, date or {{a, list}}, "
        f"not {declaration[:40]!r}"
    )


def _row(line: str, omitted: list[str]) -> tuple[list[str], bool]:
    """A row's cells, and whether it has a weight. `omitted` holds the values that a sparse row leaves out."""
    width = len(omitted)
    if line.count(",") == width - 1 and not _SPECIAL.search(line):
        return line.split(","), False
    tokens = _tokens(line)
    weighted = len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}"
    if weighted:
        del tokens[-4 if tokens[-4] == "," else -3 :]
    words = [token for token in tokens if token != ","]
    if words and words[0] == "{":
        if words[-1] != "}" or len(words) % 2 or not all(j.isdecimal() and int(j) < width for j in words[1:-1:2]):
            raise InputError(f"a sparse row holds pairs of a position below {width} and a value, in braces")
        cells = omitted.copy()
        for position, word in zip(words[1:-1:2], words[2:-1:2], strict=True):
            cells[int(position)] = _value(word)
    elif tokens.count(",") == width - 1:
        cells = _between_commas(tokens)
    elif len(words) == width:
        cells = list(map(_value, words))
    else:
        raise InputError(f"it has {len(words)} values where the header declares {width}")
    return cells, weighted


def _tokens(text: str) -> list[str]:
    tokens = _TOKEN.findall(text)
    if tokens and tokens[-1][0] in "'\"" and not re.fullmatch(_QUOTED, tokens[-1]):
        raise InputError(f"a quotation mark is not closed in {text[:60]!r}")
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _between_commas(tokens: list[str]) -> list[str]:
    cells = [""]
    for token in tokens:
        if token == ",":
            cells.append("")
        else:
            cells[-1] = f"{cells[-1]} {_value(token)}" if cells[-1] else _value(token)
    return cells


def _value(token: str) -> str:
    return _QUESTION_MARK if token in ("'?'", '"?"') else _unquoted(token)


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    if "\\" not in token:
        return token[1:-1]
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _without_question_marks(cells: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(cells, _QUESTION_MARK), None, cells)


def _typed(attribute: _Attribute, cells: pa.Array) -> pa.Array:
    if _QUESTION_MARK not in attribute.levels:
        cells = _without_question_marks(cells)
    encoded = cells.dictionary_encode()
    written = encoded.dictionary.to_pylist()
    if attribute.kind == "nominal":
        declared = {" ".join(level.split()) for level in attribute.levels}
        wrong = [cell for cell in written if " ".join(cell.split()) not in declared]
        expected = f"one of {listed(dict.fromkeys(level.replace(_QUESTION_MARK, '?') for level in attribute.levels))}"
        levels = pa.array([cell.replace(_QUESTION_MARK, "?") for cell in written], pa.string())
        typed = pa.DictionaryArray.from_arrays(encoded.indices, levels)
    else:
        dates = pd.to_datetime(written, format=_strptime(attribute.date_format), errors="coerce", utc=True)
        if dates.hasnans and all(map(is_date, written)):  # Not in the declared form, yet plainly dates.
            return cells
        wrong = [cell for cell, unread in zip(written, dates.isna(), strict=True) if unread]
        expected = f"a date of the form {attribute.date_format or 'yyyy-MM-dd'}"
        typed = pa.array(dates.tz_localize(None)).take(encoded.indices)
    if wrong:
        row = cells.index(wrong[0]).as_py() + 1
        raise InputError(f"data row {row} is not valid ARFF: {wrong[0]!r} in {attribute.name!r} is not {expected}")
    return typed


def _strptime(java: str) -> str:
    def translated(part: re.Match[str]) -> str:
        if part[2]:
            return next((code for letters, code in _DATE_FIELDS.items() if part[0].startswith(letters)), part[0])
        return part[1]

    return re.sub(r"'([^']*)'|([A-Za-z])\2*", translated, java) if java else "ISO8601"
