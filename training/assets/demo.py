"""The demo's bank of frames: one unseen person looking at each target and along a scanpath."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from calibration.layout import CALIBRATION_TARGETS, VALIDATION_TARGETS
from calibration.screen import Screen
from models.geometry import Camera
from training.render.desk import Desk

PERSON = 7
FRAMES_PER_TARGET = 8
SCANPATH = (((0.2, 0.3), 60), ((0.55, 0.42), 30), ((0.82, 0.3), 45), ((0.66, 0.76), 30), ((0.3, 0.7), 36))
"""Each fixation's place, in shares of the screen, and its length in frames."""
BLINK_START, BLINK = 108, (0.7, 1.0, 1.0, 0.7)
JPEG_QUALITY = 88


def write_demo(path: Path) -> None:
    desk = replace(
        Desk.with_person(PERSON), camera=Camera(640, 480, 640.0), seat_mm=np.array([0.0, 40.0, 520.0]), noise=1.2
    )
    targets = np.repeat(np.vstack([CALIBRATION_TARGETS, VALIDATION_TARGETS]), FRAMES_PER_TARGET, axis=0)
    scanpath = np.array([place for place, frames in SCANPATH for _ in range(frames)])
    gazes_px = np.vstack([targets, scanpath]) * desk.screen_px
    # The head sways a little at the targets, and through a whole, wider loop along the scanpath.
    phases = np.concatenate([np.arange(len(targets)) * 0.04, np.linspace(0, 2 * np.pi, len(scanpath), endpoint=False)])
    sways = np.where(np.arange(len(phases)) < len(targets), 0.35, 1.0)[:, None] * np.sin(
        np.outer(phases, [1, 2, 1]) + [0, 0, 1]
    )
    shut = np.zeros(len(phases))
    shut[len(targets) + BLINK_START :][: len(BLINK)] = BLINK
    rng, jpegs = np.random.default_rng(0), []
    for gaze_px, sway, blink in zip(gazes_px, sways, shut, strict=True):
        scene = desk.scene(gaze_px, sway * [12, 4, 10], sway[[1, 0, 2]] * [0.015, -0.04, 0.015], blink)
        jpegs.append(cv2.imencode(".jpg", desk.film(scene, rng), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1])
    np.savez_compressed(
        path,
        jpegs=np.concatenate(jpegs),
        jpeg_ends=np.cumsum([len(jpeg) for jpeg in jpegs]),
        gazes_px=gazes_px,
        scanpath=np.arange(len(targets), len(gazes_px)),
        screen=np.frombuffer(_screen(desk).model_dump_json().encode(), np.uint8),
    )


def _screen(desk: Desk) -> Screen:
    (width_px, height_px), (width_mm, height_mm) = desk.screen_px, desk.screen_mm
    return Screen(
        name="Simulated screen",
        width_px=width_px,
        height_px=height_px,
        width_mm=width_mm,
        height_mm=height_mm,
        distance_mm=desk.seat_mm[2],
    )
