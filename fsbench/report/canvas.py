"""Old name of `figures.canvas`."""

from fsbench.report.figures.canvas import style

__all__ = ["style"]
