from pathlib import Path

import pytest

from app.study.slideshow import Slideshow
from app.study.stimulus import Stimulus

IMAGE = Stimulus("a", 16, 9, "a.png", Path("a.png"))


@pytest.fixture
def logged():
    return []


@pytest.fixture
def show_image(screen, logged):
    """Gives a slideshow whose cross was drawn at 0 ms, and its image at 1,000 ms."""

    def start(seconds):
        show = Slideshow([IMAGE], seconds, screen, logged.append)
        for time_ms in (0, 1000):
            show.step(time_ms)
            show.slide_drawn(time_ms)
        return show

    return start


def test_an_image_lasts_until_the_key_even_if_older_frames_are_still_to_come(show_image, logged):
    show = show_image(seconds=None)
    show.press_key(2000)
    show.step(1980)
    assert not show.is_over
    show.step(2013)
    assert show.is_over
    timeline = [(event.time_ms, event.event) for event in logged]
    assert timeline == [(0, "cross"), (1000, "stimulus"), (2013, "stimulus_end")]


def test_an_image_that_is_drawn_again_keeps_its_onset(show_image, logged):
    show = show_image(seconds=1)
    show.slide_drawn(1900)
    show.step(2000)
    assert [event.time_ms for event in logged] == [0, 1000, 2000]
