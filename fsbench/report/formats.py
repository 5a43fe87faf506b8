"""Old names of the table formats."""

from fsbench.report.tables.latex import as_latex
from fsbench.report.tables.plain_text import as_csv, as_markdown, markdown_text

__all__ = ["as_csv", "as_latex", "as_markdown", "markdown_text"]
