"""Plays a video's sound in step with the clock that its frames are drawn by."""

import math
from pathlib import Path
from typing import Any

from app.sources.clock import now_ms
from models.errors import UserError

RATE_HZ = 48_000
FRAME_BYTES = 4
"""Two channels of 16 bits."""
BLOCK_FRAMES = 1024
MAX_DRIFT_MS = 40.0
"""A sound card has a clock of its own. Once it is this far from ours, the sound jumps to where it should be."""


class Sound:
    """An open output that is silent until `start_ms`. Making one raises `UserError` if nothing can play sound."""

    def __init__(self, samples: Path) -> None:
        """`samples` is a file of bare stereo samples at `RATE_HZ`."""
        self.start_ms = math.inf
        """When its first sample is to be heard. It may be set ahead of that time, and corrected afterwards."""
        self._next_frame: float = math.inf
        self._stream = _open_output(self._fill)
        self._file = samples.open("rb")
        self._stream.start()

    def close(self) -> None:
        """Fall silent at once."""
        self._stream.close()
        self._file.close()

    def _fill(self, buffer: Any, frame_count: int, times: Any, status: object) -> None:
        """It runs on the sound card's thread."""
        samples = b""
        if self.start_ms < math.inf:
            heard_ms = now_ms() + 1000 * (times.outputBufferDacTime - times.currentTime)
            due_frame = round((heard_ms - self.start_ms) * RATE_HZ / 1000)
            has_drifted = abs(due_frame - self._next_frame) > MAX_DRIFT_MS * RATE_HZ / 1000
            first_frame = due_frame if has_drifted or self._next_frame < 0 else int(self._next_frame)
            self._next_frame = first_frame + frame_count
            silent_frames = min(max(-first_frame, 0), frame_count)
            self._file.seek(max(first_frame, 0) * FRAME_BYTES)
            samples = bytes(silent_frames * FRAME_BYTES) + self._file.read((frame_count - silent_frames) * FRAME_BYTES)
        buffer[:] = samples.ljust(frame_count * FRAME_BYTES, b"\0")


def check_output() -> None:
    """Raise `UserError` if nothing can play sound."""
    _open_output(None).close()


def _open_output(fill: Any) -> Any:
    try:
        import sounddevice  # Importing it looks for devices.
    except OSError as error:
        raise UserError("A video has sound, which needs PortAudio: install the package libportaudio2.") from error
    try:
        return sounddevice.RawOutputStream(RATE_HZ, BLOCK_FRAMES, channels=2, dtype="int16", callback=fill)
    except sounddevice.PortAudioError as error:
        raise UserError(
            "A video has sound, but nothing can play it. Connect speakers or headphones, and start Gaze Tracker again."
        ) from error
