"""The colours that tell participants, conditions and areas apart. White text can be read on each."""

import colorsys
from collections.abc import Iterable

COLOURS = "#2f6fe4", "#d9730d", "#16946f", "#c93a96", "#8659dc", "#8f8000", "#0e93af", "#d23b30"
KEPT_FOR_CONDITIONS = 2
GOLDEN_TURN = 0.381966
"""Beyond those, each hue is this far round from the last, which keeps any few in a row far apart."""
LIGHTNESSES = 0.36, 0.46
SATURATION = 0.62


def assign_colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each name, in the order of their first mentions. Later names change none."""
    return {name: _colour(number) for number, name in enumerate(dict.fromkeys(names))}


def colour_areas(names: Iterable[str]) -> dict[str, str]:
    """The same for areas. They skip the first colours, so as not to be taken for the conditions beside them."""
    return {name: _colour(number) for number, name in enumerate(dict.fromkeys(names), start=KEPT_FOR_CONDITIONS)}


def to_bgr(colour: str) -> tuple[int, int, int]:
    """A colour such as "#2f6fe4", as OpenCV takes it."""
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return blue, green, red


def _colour(number: int) -> str:
    if number < len(COLOURS):
        return COLOURS[number]
    shares = colorsys.hls_to_rgb(number * GOLDEN_TURN % 1, LIGHTNESSES[number % 2], SATURATION)
    return "#" + bytes(round(255 * share) for share in shares).hex()
