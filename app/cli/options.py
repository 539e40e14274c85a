"""Options that several commands share."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from models.errors import UserError

if TYPE_CHECKING:
    from calibration.screen import Screen

Mirrored = Annotated[bool, typer.Option("--mirrored", help="The source is flipped left to right, like a selfie.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]
Model = Annotated[Path | None, typer.Option(metavar="FILE", help="An ONNX network to use in place of the shipped one.")]


def parse_screen(pixels: str, millimetres: str | None = None, distance_mm: float | None = None) -> Screen:
    from calibration.screen import describe_screen

    return describe_screen(
        _size(pixels, "--screen"), _size(millimetres, "--screen-mm") if millimetres else None, distance_mm
    )


def _size(text: str, option: str) -> tuple[float, float]:
    number = r"\s*(\d+(?:[.,]\d+)?)\s*"
    if not (match := re.fullmatch(f"{number}[xX×*]{number}", text)):
        raise UserError(f"{option} must be a width and a height joined by x, not “{text}”.")
    return float(match[1].replace(",", ".")), float(match[2].replace(",", "."))
