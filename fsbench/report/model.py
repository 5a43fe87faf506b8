"""Old names of `content`."""

from fsbench.report.content import Entry, Plot, Report, Section
from fsbench.report.content import PageTable as Table

__all__ = ["Entry", "Plot", "Report", "Section", "Table"]
