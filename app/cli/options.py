"""Options that several commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from models.devices import Device
from models.errors import UserError

if TYPE_CHECKING:
    from calibration.screen import Screen

Mirrored = Annotated[bool, typer.Option("--mirrored", help="The source is flipped left to right, like a selfie.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]
Model = Annotated[Path | None, typer.Option(metavar="FILE", help="An ONNX network to use in place of the shipped one.")]
DeviceChoice = Annotated[Device, typer.Option(help="Where the network runs. Auto takes the GPU if it works.")]
ProfileFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A profile of the person in the source.")]
Seconds = Annotated[float | None, typer.Option(metavar="S", min=0, help="Stop after this long.")]
AnyFace = Annotated[bool, typer.Option("--any-face", help="Track a face even if it is unlike the profile's.")]

TARGETS_HELP = "Columns frame (or time_ms), x_px, y_px. Frames and times count from 0."

_NUMBER = r"\s*(\d+(?:[.,]\d+)?)\s*"
_SIZE = re.compile(f"{_NUMBER}[xX×*]{_NUMBER}")


def parse_screen(pixels: str, millimetres: str | None = None, distance_mm: float | None = None) -> Screen:
    """A screen from the texts of --screen and --screen-mm, such as 1920x1080 and 527x296."""
    from calibration.screen import describe_screen

    size_px = _parse_size(pixels, "--screen")
    size_mm = _parse_size(millimetres, "--screen-mm") if millimetres else None
    return describe_screen(size_px, size_mm, distance_mm)


def _parse_size(text: str, option: str) -> tuple[float, float]:
    match = _SIZE.fullmatch(text)
    if match is None:
        raise UserError(f"{option} must be a width and a height joined by x, not “{text}”.")
    width, height = (float(number.replace(",", ".")) for number in match.groups())
    return width, height
