"""How each system's cameras behave under OpenCV. Importing this loads nothing slow."""

import sys
from typing import NamedTuple


class Backend(NamedTuple):
    """One of OpenCV's ways to reach a camera."""

    name: str
    opencv_constant: str
    grab_waits: bool
    """Whether it is `grab` that waits for the next frame. Otherwise that returns at once, and `retrieve` waits."""
    first_frame_tries: int
    """A camera may take seconds to wake. Each try waits for ten under Video4Linux, and for one elsewhere."""
    why_refused: str
    """What else may keep a camera from opening, when no other program has it."""
    where_effects_are: str
    """Where the user turns off effects that redraw the eyes or follow the face."""


DIRECT_SHOW = Backend(
    name="DirectShow",  # Windows' default, Media Foundation, takes many seconds to open some cameras.
    opencv_constant="CAP_DSHOW",
    grab_waits=False,
    first_frame_tries=5,
    why_refused="desktop apps may not use it (Settings, Privacy, Camera)",
    where_effects_are="Windows has Eye Contact and Automatic Framing under Settings, Bluetooth & devices, Cameras.",
)
AV_FOUNDATION = Backend(
    name="AVFoundation",
    opencv_constant="CAP_AVFOUNDATION",
    grab_waits=True,
    first_frame_tries=5,
    why_refused="it is asleep, as under a closed lid",
    where_effects_are="Gaze Tracker turns Center Stage off itself, but a webcam’s own app may have others.",
)
VIDEO_FOR_LINUX = Backend(
    name="Video4Linux",
    opencv_constant="CAP_V4L2",
    grab_waits=True,
    first_frame_tries=1,
    why_refused="you are not in the video group",
    where_effects_are="Some webcams and virtual cameras have them.",
)

CURRENT = {"win32": DIRECT_SHOW, "darwin": AV_FOUNDATION}.get(sys.platform, VIDEO_FOR_LINUX)
