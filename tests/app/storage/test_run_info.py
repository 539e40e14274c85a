import numpy as np
import pytest

from app.storage.run_info import PlannedTrial, VideoFile
from tests.systems import needs_links


def trial_of(name, size_bytes=5):
    return PlannedTrial(number=1, id="clip", kind="video", video=VideoFile(name=name, size_bytes=size_bytes))


def put(path, content=b"video"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def test_a_studys_recording_leads_back_to_its_video(make_study, plan_for, write_video, tmp_path):
    video = write_video(tmp_path / "study/stimuli/adverts/tea.mp4", [np.zeros((90, 160, 3), np.uint8)] * 3)
    plan = plan_for(make_study({"stimulus": "adverts/tea.mp4"}, {"text": "Thank you"}))
    shown, thanks = (PlannedTrial.model_validate_json(trial.model_dump_json()) for trial in plan.run.info.trials)
    assert shown.find_video(tmp_path / "study/P1") == video
    assert thanks.find_video(tmp_path / "study/P1") is None


def test_the_nearest_video_of_the_right_size_is_found_up_to_two_folders_above(tmp_path):
    recording = tmp_path / "study/group/P1"
    put(tmp_path / "stimuli/tea.mp4")
    assert trial_of("tea.mp4").find_video(recording) is None
    for folder in ("study", "study/group", "study/group/P1"):
        nearest = put(tmp_path / folder / "stimuli/tea.mp4")
        assert trial_of("tea.mp4").find_video(recording) == nearest
    nearest.write_bytes(b"another video")
    assert trial_of("tea.mp4").find_video(recording) == tmp_path / "study/group/stimuli/tea.mp4"


@pytest.mark.parametrize("name", ["../private.mp4", "{folder}/private.mp4", "", "a\0b", "x" * 5000])
def test_a_name_cannot_lead_outside_the_stimuli(tmp_path, name):
    (tmp_path / "stimuli").mkdir()
    put(tmp_path / "private.mp4")
    assert trial_of(name.format(folder=tmp_path)).find_video(tmp_path) is None


@needs_links
def test_a_link_cannot_lead_outside_the_stimuli(tmp_path):
    (tmp_path / "stimuli").mkdir()
    (tmp_path / "stimuli/link.mp4").symlink_to(put(tmp_path / "private.mp4"))
    assert trial_of("link.mp4").find_video(tmp_path) is None


def test_a_trial_that_names_no_video_still_opens(tmp_path):
    trial = PlannedTrial.model_validate_json('{"number": 1, "id": "tea.mp4", "kind": "video"}')
    assert trial.find_video(tmp_path) is None
