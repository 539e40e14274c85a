"""What is on show while a picture is still being read."""

import threading

import cv2
import numpy as np
import pytest

from app.analysis.backdrops import Backdrop
from tests.app.ui.review.using import colour_at

LEVELS = 10, 90, 170, 250
CORNER = 100, 900


@pytest.fixture
def disk(page, record, reopen, tmp_path, monkeypatch):
    """Opens a desktop with a lighter screenshot each second. Those are read only while the event it gives is set."""
    shown = {1000 * n: (f"Cy, screenshot {n + 1}", 1920, 1080, f"{n}.png") for n in range(len(LEVELS))}
    greys = [cv2.imencode(".png", np.full((18, 32, 3), level, np.uint8))[1].tobytes() for level in LEVELS]
    pictures = {f"{n}.png": grey for n, grey in enumerate(greys)}
    reopen(record(tmp_path / "desktop/Cy", "Cy", [(1400, 400)] * 200, shown, pictures))

    is_ready = threading.Event()
    still_at = Backdrop.still_at

    def wait_and_read(backdrop, time_ms):
        is_ready.wait()
        return still_at(backdrop, time_ms)

    monkeypatch.setattr(Backdrop, "still_at", wait_and_read)
    yield is_ready
    is_ready.set()


def test_a_jump_shows_its_gaze_over_the_last_picture_and_ends_on_its_own(page, disk, qtbot):
    view = page.picture.view
    for time_ms in (3500, 2500):
        page.picture.player.slider.setValue(time_ms)
        qtbot.waitUntil(lambda time_ms=time_ms: view.drawn.time_ms == time_ms)
        assert view.drawn.is_loading and not page.is_settled
        assert view.drawn.pictures[0][-1, 0, 0] == LEVELS[0]

    disk.set()
    assert colour_at(page, CORNER).red() == LEVELS[2]
    assert not view.drawn.is_loading


def test_a_picture_that_comes_too_late_does_not_replace_the_right_one(page, disk):
    page.picture.player.slider.setValue(3500)
    page.picture.player.slider.setValue(600)
    disk.set()
    assert colour_at(page, CORNER).red() == LEVELS[0]


def test_a_saved_picture_is_never_the_one_that_stands_in(page, disk, qtbot, save_as):
    page.picture.player.slider.setValue(3500)
    qtbot.waitUntil(lambda: page.picture.view.drawn.is_loading)

    def save_and_let_it_read():
        page.picture.save.menu().actions()[1].trigger()
        disk.set()

    assert cv2.imread(str(save_as("moment.png", save_and_let_it_read)))[-1, 0, 0] == LEVELS[3]
