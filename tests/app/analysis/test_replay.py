import pytest

from app.analysis.replay import Replay
from app.analysis.results import Results
from app.analysis.viewings import analyse

LEFT = 400, 400
RIGHT = 1400, 400


@pytest.fixture(scope="module")
def replay(save_recording):
    """A second on the left, a blink of 100 ms, and 400 ms on the right."""
    folder = save_recording([LEFT] * 50 + [None] * 5 + [RIGHT] * 20)
    ((stimulus, viewings),) = Results(analyse([folder])).viewings.items()
    return Replay(stimulus, viewings, longer_side_px=192)


@pytest.mark.parametrize(
    ("time_ms", "fixations", "gaze_px"), [(0, 1, LEFT), (1050, 1, None), (1300, 2, RIGHT), (1501, 2, None)]
)
def test_a_scanpath_shows_the_fixations_so_far_and_the_gaze_now(replay, time_ms, fixations, gaze_px):
    (scanpath,) = replay.scanpaths(time_ms)
    assert len(scanpath.centres_px) == fixations
    assert scanpath.gaze_px == pytest.approx(gaze_px)


def test_a_circles_area_is_in_proportion_to_its_fixations_duration(replay):
    (scanpath,) = replay.scanpaths()
    first_px, second_px = scanpath.radii_px
    assert second_px**2 / first_px**2 == pytest.approx(380 / 1000)
