"""What a plain recording can be over. Each is a run of one trial, so that it is shown and reviewed as a study's is."""

from collections.abc import Callable
from pathlib import Path

from app.study.design import Trial, kind_of_file
from app.study.files import display_name
from app.study.kinds import Keep, Kind
from app.study.prepare import MaterialStore
from app.study.run import Run
from app.study.schedule import schedule_alone
from calibration.screen import Screen

SCREEN_BRIEFING = "Use your computer as you like."


def run_over_file(
    path: Path, seconds: float | None, screen: Screen, store: MaterialStore, on_frame: Callable[[], None] = lambda: None
) -> Run:
    """An image, a tall page or a video, for `seconds` or until it is stopped. A video also stops at its end.

    Raises `UnusableFile` if it cannot be shown. `on_frame` may raise to stop a video being checked.
    """
    trial = _lone_trial(kind_of_file(path), seconds)._replace(name=display_name(path), files=(path,))
    material = store.prepare_trial(trial, screen, on_frame)
    if material.clip and seconds and 1000 * seconds >= material.clip.length_ms:
        trial = trial._replace(seconds=None)
    return schedule_alone(trial, material, screen)


def run_over_screen(seconds: float | None, screen: Screen, store: MaterialStore) -> Run:
    """The desktop, of which a picture is kept each time that it changes."""
    trial = _lone_trial(Kind.DESKTOP, seconds)._replace(text=SCREEN_BRIEFING, keep=Keep.SCREENSHOTS)
    return schedule_alone(trial, store.prepare_trial(trial, screen), screen)


def _lone_trial(kind: Kind, seconds: float | None) -> Trial:
    """No key ends it, so that only Esc or its time does."""
    return Trial(
        row=0,
        id=kind.value,
        name="",
        kind=kind,
        files=(),
        pdf_page=None,
        text="",
        choices=(),
        scale=None,
        seconds=seconds,
        keys=(),
        block="",
        keep=Keep.NOTHING,
        condition="",
        columns={},
    )
