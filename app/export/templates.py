"""Fills in the templates of the report and the charts, which lie beside the code that uses them."""

import html
from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from app.storage.table_writer import Cell, format_cell
from models.geometry import Array


def fill_in(template: str, **values: object) -> str:
    """A template, by its path within this package, with these values in it."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,  # Names that users typed must stay text.
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["format_cell"] = format_cell
    environment.filters["html_cells"] = _html_cells
    environment.filters["svg_points"] = _svg_points
    return environment


def _html_cells(row: Sequence[Cell]) -> str:
    """A table's row, escaped. A loop in the template would take several times as long."""
    return "".join(f"<td>{html.escape(format_cell(cell))}</td>" for cell in row)


def _svg_points(points: Array) -> str:
    """Points (n, 2) as SVG lists them."""
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())
