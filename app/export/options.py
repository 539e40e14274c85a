"""What a user can choose about an export. Importing this loads nothing slow."""

from typing import NamedTuple

from app.analysis.style import USUAL_OPACITY, Overlay

DEFAULT_RATE_HZ = 50
"""Its interval is a whole number of milliseconds, which pymovements' I-DT needs."""


class ExportOptions(NamedTuple):
    """Every format is given these, and uses those that apply to it."""

    rate_hz: float = DEFAULT_RATE_HZ
    """For gaze at a fixed rate."""
    overlay: Overlay = Overlay.HEATMAP
    """This and the rest are for videos, as in a `Style`."""
    window_ms: float | None = None
    """With None, each stimulus has the window that suits it."""
    opacity: float = USUAL_OPACITY
