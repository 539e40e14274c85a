import pytest

from app.analysis.results import Results
from app.analysis.scanpaths import gaze_at, trace_scanpath
from app.analysis.viewings import analyse

LEFT = 400, 400
RIGHT = 1400, 400


def only_viewing(folder):
    ((viewing,),) = Results(analyse([folder])).viewings.values()
    return viewing


@pytest.fixture(scope="module")
def viewing(save_recording):
    """A second on the left, a blink of 100 ms, and 400 ms on the right."""
    return only_viewing(save_recording([LEFT] * 50 + [None] * 5 + [RIGHT] * 20))


@pytest.mark.parametrize(
    ("time_ms", "fixations", "gaze_px"), [(0, 1, LEFT), (1050, 1, None), (1300, 2, RIGHT), (1501, 2, None)]
)
def test_a_scanpath_shows_the_fixations_so_far_and_the_gaze_now(viewing, time_ms, fixations, gaze_px):
    assert len(trace_scanpath(viewing, end_ms=time_ms).centres_px) == fixations
    assert gaze_at(viewing.samples, time_ms) == pytest.approx(gaze_px)


def test_a_circles_area_is_in_proportion_to_its_fixations_duration(viewing):
    first, second = trace_scanpath(viewing).radii
    assert second**2 / first**2 == pytest.approx(380 / 1000)


def test_a_long_scanpath_keeps_the_first_fixations_of_its_time_window_and_their_numbers(save_recording):
    viewing = only_viewing(save_recording(([LEFT] * 10 + [RIGHT] * 10) * 50))
    assert trace_scanpath(viewing).numbers.tolist() == list(range(1, 41))
    later = trace_scanpath(viewing, start_ms=2300, end_ms=2700)
    assert later.numbers.tolist() == [12, 13, 14]
    assert later.centres_px[0] == pytest.approx(RIGHT)
