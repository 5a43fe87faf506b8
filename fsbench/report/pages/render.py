"""A report as files: two pages, the tables and the figures."""

import base64
import io

from fsbench.report.content import Plot, Report
from fsbench.report.figures import canvas
from fsbench.report.tables.latex import as_latex
from fsbench.report.tables.plain_text import as_csv, as_markdown, markdown_text

_UNDATED = {"png": {"Software": None}, "pdf": {"CreationDate": None}}  # The same runs give the same bytes.
_FORMATS = {"md": as_markdown, "csv": as_csv, "tex": as_latex}
_Forms = list[tuple[str, float, list[str]]]  # The end of the files' name, the width in inches, and the formats.
_FOR_PRINT: _Forms = [("", canvas.TWO_COLUMNS, ["png", "pdf"]), ("-column", canvas.ONE_COLUMN, ["pdf"])]
_FOR_SCREEN: _Forms = [("", canvas.TWO_COLUMNS, ["png"])]


def render(report: Report, *, figures: bool) -> dict[str, bytes]:
    """Each file's content, by its path within the report's folder."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    files = dict(report.files)
    images: dict[str, str] = {}
    for section in report.sections:
        for table in section.tables:
            files |= {f"tables/{table.name}.{kind}": write(table).encode() for kind, write in _FORMATS.items()}
        for plot in section.plots if figures else ():
            files |= _drawn(plot, _FOR_PRINT if report.for_print else _FOR_SCREEN)
            images[plot.name] = base64.b64encode(files[f"figures/{plot.name}.png"]).decode()
    templates = Environment(
        loader=PackageLoader("fsbench.report"),
        autoescape=lambda name: ".html" in (name or ""),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"md": markdown_text, "md_table": as_markdown}
    for page in ("README.md", "index.html"):
        files[page] = templates.get_template(f"{page}.jinja").render(report=report, images=images).encode()
    return files


def _drawn(plot: Plot, forms: _Forms) -> dict[str, bytes]:
    files = {}
    for suffix, inches, kinds in forms:
        with canvas.style(inches):
            figure = plot.draw()
            for kind in kinds:
                figure.savefig(content := io.BytesIO(), format=kind, metadata=_UNDATED[kind])
                files[f"figures/{plot.name}{suffix}.{kind}"] = content.getvalue()
    return files
