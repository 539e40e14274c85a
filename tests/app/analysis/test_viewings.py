import numpy as np
import pytest

from app.analysis.viewings import analyse, by_stimulus, whole_screen

STILL = [(5, 5)] * 9


def test_two_images_with_one_name_are_kept_apart(save_recording):
    folders = [save_recording(STILL, shown={0: ("a.png", 16, 9, file)}) for file in ("x.png", "y.png")]
    assert [stimulus.name for stimulus in by_stimulus(analyse(folders))] == ["a.png", "a.png (2)"]


def test_a_recording_with_no_participant_is_not_taken_for_someone_elses(save_recording, tmp_path):
    folders = [save_recording(STILL, "Ann"), save_recording(STILL, folder=tmp_path / "ann")]
    assert [each.participant for each in analyse(folders)] == ["Ann", "ann (2)"]


def test_gaze_is_given_in_the_images_own_pixels(save_recording):
    """A square image fills the middle 1080 pixels of the screen, from x = 420."""
    folder = save_recording([(420 + 270, 540)] * 9, shown={0: ("a.png", 100, 100, "a.png")})
    ((viewing,),) = by_stimulus(analyse([folder])).values()
    assert viewing.samples.points_px == pytest.approx(np.tile([25, 50], (9, 1)))
    assert viewing.fixations.points_px == pytest.approx(np.array([[25, 50]]))


@pytest.mark.parametrize(("before_deg", "after_deg", "worst_deg"), [(1, 2, 2), (2, 1, 2), (1, None, np.inf)])
def test_a_viewing_has_the_worse_of_the_two_accuracies(save_recording, before_deg, after_deg, worst_deg):
    (analysed,) = analyse([save_recording(STILL)])
    info = analysed.recording.info
    info.validation = info.validation.model_copy(update={"accuracy_deg": before_deg})
    info.validation_after = info.validation.model_copy(update={"accuracy_deg": after_deg})
    assert whole_screen(analysed).accuracy_deg == worst_deg
