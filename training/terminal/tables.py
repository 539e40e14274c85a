"""Results as Markdown tables, which can be pasted into the docs."""

import math
from collections.abc import Iterable, Mapping

Cell = float | str


def print_table(title: str, columns: Iterable[str], rows: Mapping[str, Iterable[Cell]]) -> None:
    """Print a table and then a blank line. `title` heads the first column, which holds the rows' names."""
    header = [title, *columns]
    _print_row(header)
    _print_row(["---"] * len(header))
    for name, cells in rows.items():
        _print_row([name, *cells])
    print()


def _print_row(cells: Iterable[Cell]) -> None:
    print("|", " | ".join(_format(cell) for cell in cells), "|")


def _format(cell: Cell) -> str:
    """Numbers get two decimals, and NaN leaves the cell empty."""
    if isinstance(cell, str):
        return cell
    if math.isnan(cell):
        return ""
    return f"{cell:.2f}"
