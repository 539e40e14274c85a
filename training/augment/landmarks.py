"""Where MediaPipe's landmarks put the crop of an eye.

Its eye corners are not the true ones. They are drawn toward the nose, and they follow the iris by about a third of its
movement. A network that took the crop to be fixed in the head would therefore read every turn of the eye as too small.
The figures are a linear fit to MediaPipe's crops of 300 rendered frames of 30 people, in pixels of a patch.
"""

import numpy as np

from models.geometry import Array

RESTING_OFFSETS_PX = np.array([[-1.2, -0.5], [1.2, -0.5]])
"""Rightward and downward, for the left eye and the right, when head and eyes face the camera."""
PX_PER_GAZE_YAW = -5.0
PX_PER_HEAD_YAW = 2.0
PX_PER_GAZE_PITCH = -6.5
"""These three are for each radian."""


def crop_offsets_px(gaze: Array, head: Array) -> Array:
    """How far the crops' centres (frames, 2 eyes, 2) lie from the eyes' own, given their angles of that shape."""
    gaze_pitch, gaze_yaw = np.moveaxis(gaze, -1, 0)
    _, head_yaw = np.moveaxis(head, -1, 0)
    rightward_px = PX_PER_GAZE_YAW * gaze_yaw + PX_PER_HEAD_YAW * head_yaw
    downward_px = PX_PER_GAZE_PITCH * gaze_pitch
    return RESTING_OFFSETS_PX + np.stack([rightward_px, downward_px], axis=-1)
