"""Results as Markdown tables, which can be pasted into the docs."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from models.geometry import Array

Cell = float | str


def print_table(title: str, columns: Iterable[str], rows: Mapping[str, Iterable[Cell]]) -> None:
    """Print a table and then a blank line. `title` heads the first column, which holds the rows' names."""
    header = [title, *columns]
    _print_row(header)
    _print_row(["---"] * len(header))
    for name, cells in rows.items():
        _print_row([name, *cells])
    print()


def mean_and_spread(values: Sequence[float] | Array) -> str:
    """A cell with the values' mean and standard deviation, such as 5.91 ± 0.10."""
    return f"{np.mean(values):.2f} ± {np.std(values):.2f}"


def _print_row(cells: Iterable[Cell]) -> None:
    print("|", " | ".join(_format(cell) for cell in cells), "|")


def _format(cell: Cell) -> str:
    """Numbers get two decimals, and NaN leaves the cell empty."""
    if isinstance(cell, str):
        return cell
    if math.isnan(cell):
        return ""
    return f"{cell:.2f}"
