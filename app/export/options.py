"""What a user can choose about an export. Importing this loads nothing slow."""

from typing import NamedTuple

DEFAULT_RATE_HZ = 50
"""Its interval is a whole number of milliseconds, which pymovements' I-DT needs."""


class ExportOptions(NamedTuple):
    """Every format is given these, and uses those that apply to it."""

    rate_hz: float = DEFAULT_RATE_HZ
    """For gaze at a fixed rate."""
