"""Brings pixels of more than eight bits down to the eight that a screen shows.

Files seldom say which value is white. Cameras put 10 or 12 bits in 16, and floats run to 1 or to 255, so white is
taken to be the lowest usual limit that the picture keeps within. A picture is not stretched to its own brightest
pixel, which would change a stimulus's brightness, unless it would otherwise be black.

Fourteen bits are not a usual limit, since an ordinary dark picture of 16 bits keeps within them too. They are known
only by a saturated highlight, whose value is exactly that limit.
"""

import numpy as np

from models.geometry import Array, Image

USUAL_WHITES = 1, 2**8 - 1, 2**10 - 1, 2**12 - 1, 2**16 - 1
FOURTEEN_BIT_WHITE = 2**14 - 1
OVERSHOOT = 0.25
"""Filtering leaves floats this share of the range beyond black or white."""
LOOKS_BLACK = 1 / 16
"""As a share of white."""


def to_eight_bits(values: Array, white: float | None = None) -> Image:
    """Pixels (rows, columns), or with 3 colours and perhaps an alpha after them, as bytes of the same shape.

    Give `white` if the file states it. If the values go well below zero, as a grating's do, zero is mid grey.
    """
    levels = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    has_alpha = values.ndim == 3 and values.shape[2] == 4
    colours = levels[..., :3] if has_alpha else levels
    overshoot = OVERSHOOT if values.dtype.kind == "f" else 0

    lowest = float(colours.min())
    white = white or _evident_white(values) or _find_white(max(float(colours.max()), -lowest), overshoot)
    if values.dtype.kind == "i":
        white = min(white, np.iinfo(values.dtype).max)
    black = -white if lowest < -OVERSHOOT * white else 0
    colours -= black
    colours *= 255 / (white - black)
    if has_alpha:
        alpha = levels[..., 3]
        alpha *= 255 / max(white, _find_white(float(alpha.max()), overshoot))
    return levels.clip(0, 255, out=levels).round(out=levels).astype(np.uint8)


def _evident_white(values: Array) -> float | None:
    """A picture of 8 bits that was saved in 16 has only every 257th level, however dark it is."""
    is_sixteen_bits = values.dtype.kind == "u" and values.dtype.itemsize == 2
    if is_sixteen_bits and not (values % 257).any():
        return 2**16 - 1
    return None


def _find_white(peak: float, overshoot: float) -> float:
    """The value that stands for white in a picture whose highest is `peak`."""
    if peak == FOURTEEN_BIT_WHITE:
        return peak
    white = next((white for white in USUAL_WHITES if peak <= white * (1 + overshoot)), peak)
    would_be_black = white > 1 and peak < LOOKS_BLACK * white
    return peak if would_be_black else white
