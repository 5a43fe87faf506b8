"""A table as Markdown and as CSV. Whatever a name holds, it stays text."""

import csv
import io
import re

from fsbench.report.content import Entry, PageTable

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?= |$)")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]\d+)?")


def markdown_text(text: str) -> str:
    return _LIST_MARKER.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split())))


def as_markdown(table: PageTable) -> str:
    def entry_text(entry: Entry) -> str:
        text = markdown_text(entry.text)
        text = (f"**{text}**" if entry.bold else text) + (f"<sup>{entry.mark}</sup>" if entry.mark else "")
        return f"{text}<br>{entry_text(entry.below)}" if entry.below else text

    rule = [":--" if i < table.stub or table.is_prose(i) else "--:" for i in range(len(table.header))]
    lines = [list(map(markdown_text, table.header)), rule, *(list(map(entry_text, line)) for line in table.lines)]
    notes = [markdown_text(note) for note in table.notes]
    notes += [f"<sup>{mark}</sup> {markdown_text(text)}" for text, mark in table.footnotes.items()]
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return "\n\n".join([f"### {markdown_text(table.title)}", body, *notes]) + "\n"


def as_csv(table: PageTable) -> str:
    """The header and the lines alone."""
    out, table = io.StringIO(), table.unpacked or table
    for line in [table.header, *([entry.text for entry in line] for line in table.lines)]:
        csv.writer(out, lineterminator="\n").writerow(map(spreadsheet_text, line))
    return out.getvalue()


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = " ".join(text.splitlines())
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
