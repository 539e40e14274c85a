import numpy as np
import pytest

from app.analysis.results import Results
from app.analysis.viewings import analyse, whole_screen

STILL = [(5, 5)] * 9


def test_gaze_is_given_in_the_images_own_pixels(save_recording):
    """A square image fills the middle 1080 pixels of the screen, from x = 420."""
    folder = save_recording([(420 + 270, 540)] * 9, shown={0: ("a.png", 100, 100, "a.png")})
    ((viewing,),) = Results(analyse([folder])).viewings.values()
    assert viewing.samples.points_px == pytest.approx(np.tile([25, 50], (9, 1)))
    assert viewing.fixations.points_px == pytest.approx(np.array([[25, 50]]))


@pytest.mark.parametrize(("before_deg", "after_deg", "worst_deg"), [(1, 2, 2), (2, 1, 2), (1, None, None)])
def test_a_viewing_has_the_worse_of_the_two_accuracies(save_recording, before_deg, after_deg, worst_deg):
    (analysed,) = analyse([save_recording(STILL)])
    info = analysed.recording.info
    info.validation = info.validation.model_copy(update={"accuracy_deg": before_deg})
    info.validation_after = info.validation.model_copy(update={"accuracy_deg": after_deg})
    assert whole_screen(analysed).accuracy_deg == worst_deg
