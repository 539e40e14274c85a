"""Does to the Review page what a user does, and times each action. studies.py prints the figures."""

import shutil
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from findings import TEMPLATE
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from app.storage.event_log import LoggedEvent
from app.storage.recording import SCREEN_VIDEO_FILE, STIMULI_FOLDER, Recording, read_recording
from app.study.kinds import Kind
from app.study.stimulus import Stimulus
from app.study.trial import trial_event
from app.ui.review.page import ReviewPage
from app.ui.theme import STYLE
from tests.app.planted import Plan, draw_picture, simulate

PAGE_SIZE = 1240, 640
SCRUB_STEPS = 60
JUMPS = 15
FIRST_LOOK_MS = 1500
"""For this long after the page or a study opens, the user only looks at it."""
DIALOG_MS = 300
SCREENFULS = 9
TALL_PAGE = Stimulus("tall page.png", 1920, SCREENFULS * 1080, "tall.png")
TASK = "task on the desktop"


class User:
    """Someone at a Review page of their own. Each time is in seconds, from an action until its answer is painted."""

    def __init__(self) -> None:
        self.page = ReviewPage()
        self.page.setStyleSheet(STYLE)
        self.page.resize(*PAGE_SIZE)
        self.page.show()
        self._start_s = 0.0
        _pause()

    def open(self, folder: Path) -> float:
        """Open a study, and look at it for a moment."""
        seconds = self.time(partial(self.page.open, folder))
        _pause()
        return seconds

    def time(self, action: Callable[[], object]) -> float:
        """Until all of its pictures and figures have been worked out and drawn."""
        self._start_s = time.perf_counter()
        action()
        return self._wait_until(lambda: self.page.is_settled)

    def time_in_two_steps(self, action: Callable[[], object]) -> tuple[float, float]:
        """Until the gaze is drawn, and until it lies on its own picture."""
        view = self.page.picture.view
        before = view.drawn
        self._start_s = time.perf_counter()
        action()
        return self._wait_until(lambda: view.drawn is not before), self._wait_until(lambda: self.page.is_settled)

    def answer_dialog(self, opener: QPushButton, fill_in: Callable[..., object] = lambda dialog: None) -> None:
        """Open a dialog and accept it. The time counts from then."""

        def accept() -> None:
            dialog = QApplication.activeModalWidget()
            assert isinstance(dialog, QDialog)
            fill_in(dialog)
            self._start_s = time.perf_counter()
            dialog.accept()

        QTimer.singleShot(DIALOG_MS, accept)
        opener.click()

    def close(self) -> None:
        self.page.close_jobs()
        self.page.close()

    def _wait_until(self, is_done: Callable[[], bool]) -> float:
        while not is_done():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()  # It paints whatever has changed.
        return time.perf_counter() - self._start_s


def time_images(folder: Path) -> dict[str, float]:
    """Seconds to open a study of images, and for each action in it."""
    user = User()
    page = user.page
    picture = page.picture
    people = page.people

    def untick() -> None:
        people.recordings.item(0).setCheckState(Qt.CheckState.Unchecked)

    def copy_to_all() -> None:
        names = page.editing.areas.names
        names.select_rows([names.topLevelItemCount() - 1])
        user.answer_dialog(page.editing.areas.copy)

    def change_rules(max_error_deg: float) -> None:
        user.answer_dialog(people.rules, lambda dialog: dialog.error.setValue(max_error_deg))

    actions: dict[str, Callable[[], object]] = {
        "Another stimulus": lambda: page.stimuli.setCurrentIndex(page.stimuli.count() - 1),
        "Zoom": picture.zoom_in.click,
        "Pan": lambda: picture.view.pan_by(QPointF(40, 40)),
        "Opacity": lambda: picture.opacity.setValue(40),
        "Not side by side": people.side_by_side.click,
        "Scanpaths": lambda: picture.mode.setCurrentText("Scanpaths"),
        "Heatmap": lambda: picture.mode.setCurrentText("Heatmap"),
        "Draw an area": lambda: picture.view.sketched.emit([(100, 100), (500, 500)]),
        "Move an area": lambda: picture.view.reshaped.emit(0, [np.array([(50, 100), (350, 900)])]),
        "Undo": page.editing.undo.click,
        "Copy an area to all stimuli": copy_to_all,
        "Untick": untick,
        "Tick all": people.everyone.click,
        "Filter": lambda: [tick.toggle() for tick in list(people.level_ticks.values())[:1]],
        "Unfilter": lambda: [tick.toggle() for tick in list(people.level_ticks.values())[:1]],
        "Change the rules": partial(change_rules, 5),
        "By person": partial(page.tabs.setCurrentWidget, page.by_person),
        "Quality": partial(page.tabs.setCurrentWidget, page.quality),
        "Means": partial(page.tabs.setCurrentWidget, page.means),
        "Means of all stimuli": partial(page.means.scope.setCurrentIndex, 1),
        "Time course": partial(page.tabs.setCurrentWidget, page.course),
        "Time course of all stimuli": partial(page.course.scope.setCurrentIndex, 1),
        "Untick, with that on show": untick,
        "Change the rules, with that on show": partial(change_rules, 4),
    }
    with closing(user):
        seconds = {"Open": user.open(folder)}
        moments_ms = np.linspace(0, picture.player.slider.maximum(), SCRUB_STEPS).astype(int).tolist()
        steps_s = [user.time(partial(picture.player.slider.setValue, moment_ms)) for moment_ms in moments_ms]
        seconds["Scrub"] = float(np.percentile(steps_s, 95))
        return seconds | {name: user.time(action) for name, action in actions.items()}


def time_jumps(folder: Path) -> dict[str, tuple[float, float]]:
    """Seconds for jumps at random in a study's one video, in the two steps of `User.time_in_two_steps`."""
    with closing(User()) as user:
        user.open(folder)
        slider = user.page.picture.player.slider
        moments_ms = np.random.default_rng(0).integers(slider.maximum(), size=JUMPS).tolist()
        jumps_s = [user.time_in_two_steps(partial(slider.setValue, moment_ms)) for moment_ms in moments_ms]
    gaze_s, exact_s = zip(*jumps_s, strict=True)
    return {
        f"Jump in a 1080p video, median of {JUMPS}": (median(gaze_s), median(exact_s)),
        "The slowest of those": (max(gaze_s), max(exact_s)),
    }


def time_page_and_desktop(folder: Path) -> dict[str, tuple[float, float]]:
    """Seconds for what is particular to the study of `write_mixed_study`, in the same two steps."""
    user = User()
    page = user.page
    stretches = page.editing.stretches
    slider = page.picture.player.slider
    with closing(user):
        user.open(folder)
        actions: dict[str, Callable[[], object]] = {
            "First show a tall page": partial(page.stimuli.setCurrentText, TALL_PAGE.name),
            "Scroll it": partial(page.picture.view.pan_by, QPointF(0, -400)),
            "Scrub it": partial(slider.setValue, 4000),
            "First show a video of a desktop": partial(page.stimuli.setCurrentText, TASK),
            "Mark a stretch": partial(stretches.marked.emit, "Checkout", 1000, 3000),
            "Undo that": page.editing.undo.click,
        }
        return {name: user.time_in_two_steps(action) for name, action in actions.items()}


def write_mixed_study(folder: Path, clip: Path) -> Path:
    """50 people and 20 trials, of which the first is a tall page and the second a task whose screen is the `clip`."""
    study = simulate(Plan(people=50, pictures=20, trial_ms=5000, is_between=True), read_recording(TEMPLATE))
    for number, recording in enumerate(study.recordings):
        info = recording.info
        info.validation = info.validation.model_copy(update={"distance_mm": 550 + 2 * number})
        run = info.run.model_dump()
        run["trials"][0].update(kind=Kind.TALL_PAGE)
        run["trials"][1].update(kind=Kind.DESKTOP)
        info.run = info.run.model_validate(run)
        _log_page_and_task(recording)
    study.save(folder)
    for recording in study.recordings:
        shutil.copy(clip, folder / recording.folder.name / SCREEN_VIDEO_FILE.format(trial=2))
    page = np.vstack([draw_picture(number) for number in range(SCREENFULS)])
    cv2.imwrite(str(folder / study.recordings[0].folder.name / STIMULI_FOLDER / TALL_PAGE.file), page)
    return folder


def _log_page_and_task(recording: Recording) -> None:
    """They take the places of its first two images. The page is scrolled to its end, a screenful at a time."""
    events = recording.events
    screen = recording.info.screen
    first, second, *_ = (event for event in events if event.event == "stimulus")
    page = TALL_PAGE.onset(first.time_ms, screen, at_full_width=True)
    task = trial_event(second.time_ms, TASK, second.condition, screen)
    events[events.index(first)] = page._replace(trial=1, condition=first.condition)
    events[events.index(second)] = task._replace(trial=2)
    for step in range(1, SCREENFULS):
        events.append(LoggedEvent(first.time_ms + 500 * step, "scroll", y_px=-screen.height_px * step, trial=1))
    events.append(LoggedEvent(second.time_ms + 5000, "trial_end"))
    events.sort(key=lambda event: event.time_ms)


def _pause() -> None:
    looking = QEventLoop()
    QTimer.singleShot(FIRST_LOOK_MS, looking.quit)
    looking.exec()
