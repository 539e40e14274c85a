"""Which of a recording's samples are no new measurement, since the video only repeated its last picture."""

import numpy as np

from app.storage.gaps import follows_on
from app.storage.recording import Recording
from models.geometry import Array


def find_repeats(recording: Recording) -> Array:
    """Whether each sample (samples,) has gaze that is a copy of the one before. Two measurements always differ."""
    is_repeat = np.zeros(len(recording.times_ms), bool)
    if recording.info.clock == "video":
        across_px, down_px = np.diff(recording.raw_points_px, axis=0).T
        is_same = (across_px == 0) & (down_px == 0)
        is_repeat[1:] = is_same & follows_on(recording.times_ms)
    return is_repeat
