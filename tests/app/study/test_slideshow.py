import math

import pytest

from app.study.slideshow import Part, Slideshow


@pytest.fixture
def logged():
    return []


@pytest.fixture
def show_image(make_study, plan_for, images, logged):
    """Gives a slideshow at 60 Hz whose cross was drawn at 0 ms, and its image at 1,000 ms."""

    def start(**cells):
        study = make_study(images=images)
        study.save_table(study.table._replace(rows=[study.table.rows[0] | cells]))
        show = Slideshow(plan_for(study).run, 60, logged.append)
        for time_ms in (0, 1000):
            show.move_on()
            show.drawn(time_ms)
        return show

    return start


def test_an_image_that_is_drawn_again_keeps_its_onset(show_image, logged):
    show = show_image(seconds="1")
    show.drawn(1900)
    assert show.due_ms == pytest.approx(2000)
    assert [(event.time_ms, event.event) for event in logged] == [(0, "cross"), (1000, "stimulus")]


@pytest.mark.parametrize(("seconds", "refreshes"), [("0.04", 2), ("0.01", 1), ("0,25", 15)])
def test_a_duration_is_a_whole_number_of_refreshes(show_image, seconds, refreshes):
    assert show_image(seconds=seconds).due_ms == pytest.approx(1000 + refreshes * 1000 / 60)


def test_only_its_own_keys_end_a_trial_and_they_do_so_at_once(show_image):
    show = show_image(keys="F, j")
    assert show.due_ms == math.inf
    assert [show.is_ended_by(key, 1050) for key in ("f", "j", "space", "click")] == [True, True, False, False]


def test_any_key_will_not_do_just_after_the_onset(show_image):
    show = show_image(keys="any")
    assert not show.is_ended_by("x", 1100) and show.is_ended_by("x", 1300)


def test_a_cross_that_is_held_begins_again(make_study, plan_for, images, logged):
    show = Slideshow(plan_for(make_study(images=images)).run, 60, logged.append)
    for time_ms, step in enumerate([show.move_on, show.hold, show.move_on]):
        step()
        show.drawn(time_ms)
    assert show.slide.part is Part.CROSS and show.slide.turn.planned.number == 1
    assert [event.event for event in logged] == ["cross", "stimulus_end", "cross"]
