"""What Qt knows of a monitor: its name, its pixels, and what tells it from others."""

import math

from PySide6.QtGui import QScreen


def model_name(monitor: QScreen) -> str:
    """Its maker and model or, if the system does not know them, its connector."""
    return f"{monitor.manufacturer()} {monitor.model()}".strip() or monitor.name()


def identity(monitor: QScreen) -> str:
    """What stays the same when it is plugged into another connector. Twins with no serial number share it."""
    return f"{model_name(monitor)} {monitor.serialNumber()}".strip()


def device_pixels(monitor: QScreen) -> tuple[int, int]:
    """Its width and height in its own pixels."""
    scale = monitor.devicePixelRatio()
    return unscaled_side(monitor.size().width(), scale), unscaled_side(monitor.size().height(), scale)


def unscaled_side(scaled: int, scale: float) -> int:
    """The pixels of a side that Qt has divided by `scale` and rounded, since it does not tell the true number.

    At 150%, both 2560 and 2561 become 1707. Monitors' sides are round, so the one that halves most often is taken.
    """
    candidates = range(math.ceil((scaled - 0.5) * scale), math.ceil((scaled + 0.5) * scale))
    return max(candidates, key=lambda side: math.gcd(side, 2**16), default=round(scaled * scale))
