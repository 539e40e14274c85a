"""Where the build reads and writes, and what it calls the results."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK = ROOT / "build" / "bundle"
DIST = ROOT / "dist"

PROJECT = "arenet-gaze-tracker"
PACKAGES = "app", "assets", "calibration", "models"
APP_NAME = "Gaze Tracker"
COMMAND = "gaze-tracker"
BUNDLE = DIST / APP_NAME
INTERNAL = BUNDLE / "_internal"


class BuildError(Exception):
    """Why the bundle cannot be built, in words for whoever builds it."""
