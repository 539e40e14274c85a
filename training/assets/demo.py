"""The demo's bank of frames: one unseen person looking at each target and along a looping scanpath, in two postures.

`app/sources/demo.py` plays it. The file holds these arrays:

    jpegs              every frame's JPEG bytes, one after another
    jpeg_ends          (frames,): where each frame's bytes end
    gazes_px           (frames, 2): where the person looks
    postures           (frames,): 0 as they first sit, 1 once they have shifted, and in between as they shift
    scanpath           the numbers of the frames that make the loop
    shifted_scanpath   the same in the second posture
    screen             the simulated `Screen`, as the bytes of its JSON
"""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from calibration.layout import (
    CALIBRATION_TARGETS,
    CENTRE,
    CLOSING_TARGETS,
    LAYOUTS,
    QUICK_CHECK_TARGETS,
    VALIDATION_TARGETS,
)
from calibration.screen import Screen
from models.geometry import Array, Camera
from training.render.desk import Desk
from training.render.scene import Scene


class Fixation(NamedTuple):
    """One stop of the scanpath."""

    place: tuple[float, float]
    """In shares of the screen."""
    frames: int


PERSON = 7
FRAMES_PER_TARGET = 6
FEW_FRAMES = 3
"""For each place that is looked at only briefly."""
FRAMES_PER_GLIDE = 10
SHIFTING_FRAMES = 8
SCANPATH = (
    Fixation((0.2, 0.3), frames=60),
    Fixation((0.55, 0.42), frames=30),
    Fixation((0.82, 0.3), frames=45),
    Fixation((0.66, 0.76), frames=30),
    Fixation((0.3, 0.7), frames=36),
)
BLINK = {108: 0.7, 109: 1.0, 110: 1.0, 111: 0.7}
"""How far the eyes are shut in some frames of the scanpath."""

SWAY_MM = np.array([12, 4, 10])
SWAY_TURN = np.array([0.015, -0.04, 0.015])
"""The head's pitch, yaw and roll at its widest sway, in radians."""
SHIFT_MM = np.array([-85, 30, 60])
SHIFT_TURN = np.array([0.1, 0.16, 0.06])
"""From the first posture to the second."""
TARGET_SWAY_SHARE = 0.35
"""The sway at the targets, as a share of that along the scanpath."""
TARGET_PHASE_PER_FRAME = 0.04
JPEG_QUALITY = 88


class _Moment(NamedTuple):
    """What the person does in one frame."""

    place: Array
    """(2,): where they look, in shares of the screen."""
    sway: Array
    """(3,): how far the head is across, down and back, each from −1 to 1."""
    shut: float = 0
    posture: float = 0
    """From 0 for the first to 1 for the second."""


def write_demo(path: Path) -> None:
    """Render every frame, and write the bank."""
    desk = replace(
        Desk.with_person(PERSON), camera=Camera(640, 480, 640.0), seat_mm=np.array([0.0, 40.0, 520.0]), noise=1.2
    )
    check_targets = np.vstack([QUICK_CHECK_TARGETS, CLOSING_TARGETS])
    moments = _at_targets(np.vstack([CALIBRATION_TARGETS, VALIDATION_TARGETS]), FRAMES_PER_TARGET)
    moments += _along_glides() + _at_targets(check_targets, FEW_FRAMES) + _while_shifting()
    moments += _at_targets(np.vstack([CENTRE, check_targets]), FEW_FRAMES, posture=1)
    shifted_scanpath = _loop_through_fixations(len(moments))
    moments += _at_targets(np.array([fixation.place for fixation in SCANPATH]), FEW_FRAMES, posture=1)
    scanpath_start = len(moments)
    moments += _along_scanpath()
    rng = np.random.default_rng(0)
    jpegs = []
    for moment in moments:
        image = desk.film(_stage(desk, moment), rng)
        _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
        jpegs.append(jpeg)
    np.savez_compressed(
        path,
        jpegs=np.concatenate(jpegs),
        jpeg_ends=np.cumsum([len(jpeg) for jpeg in jpegs]),
        gazes_px=np.array([moment.place for moment in moments]) * desk.screen_px,
        postures=np.array([moment.posture for moment in moments], float),
        scanpath=np.arange(scanpath_start, len(moments)),
        shifted_scanpath=shifted_scanpath,
        screen=np.frombuffer(_screen(desk).model_dump_json().encode(), np.uint8),
    )


def _at_targets(targets: Array, frames_each: int, posture: float = 0) -> list[_Moment]:
    places = np.repeat(targets, frames_each, axis=0)
    sways = [TARGET_SWAY_SHARE * _sway(frame * TARGET_PHASE_PER_FRAME) for frame in range(len(places))]
    return [_Moment(place, sway, posture=posture) for place, sway in zip(places, sways, strict=True)]


def _along_glides() -> list[_Moment]:
    shares = np.linspace(0, 1, FRAMES_PER_GLIDE + 2)[1:-1, None]
    paths = [start + shares * (end - start) for start, end in pairwise(LAYOUTS[9])]
    return _at_targets(np.vstack(paths), frames_each=1)


def _while_shifting() -> list[_Moment]:
    postures = np.linspace(0, 1, SHIFTING_FRAMES + 2)[1:-1]
    return [_Moment(np.array(SCANPATH[0].place), np.zeros(3), posture=posture) for posture in postures]


def _loop_through_fixations(first_frame: int) -> list[int]:
    """The scanpath from only `FEW_FRAMES` of each fixation, shown forward and back for as long as it lasts."""
    there_and_back = [*range(FEW_FRAMES), *range(FEW_FRAMES - 2, 0, -1)]
    frames = []
    for number, fixation in enumerate(SCANPATH):
        frames += (first_frame + number * FEW_FRAMES + np.resize(there_and_back, fixation.frames)).tolist()
    return frames


def _along_scanpath() -> list[_Moment]:
    """The head sways through one whole period, so that the last frame leads into the first."""
    places = np.array([fixation.place for fixation in SCANPATH for _ in range(fixation.frames)])
    phases = np.linspace(0, 2 * np.pi, len(places), endpoint=False)
    return [_Moment(place, _sway(phases[frame]), BLINK.get(frame, 0)) for frame, place in enumerate(places)]


def _sway(phase: float) -> Array:
    """A point on a figure of eight."""
    return np.sin([phase, 2 * phase, phase + 1])


def _stage(desk: Desk, moment: _Moment) -> Scene:
    """The head pitches as it sinks, yaws as it moves across, and rolls as it moves back."""
    across, down, back = moment.sway
    turn = np.array([down, across, back]) * SWAY_TURN + moment.posture * SHIFT_TURN
    shift_mm = moment.sway * SWAY_MM + moment.posture * SHIFT_MM
    return desk.scene(moment.place * desk.screen_px, shift_mm, turn, moment.shut)


def _screen(desk: Desk) -> Screen:
    width_px, height_px = desk.screen_px
    width_mm, height_mm = desk.screen_mm
    return Screen(
        name="Simulated screen",
        width_px=width_px,
        height_px=height_px,
        width_mm=width_mm,
        height_mm=height_mm,
        distance_mm=desk.seat_mm[2],
    )
