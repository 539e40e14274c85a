"""Maps a recording again from the eye data that it kept, as with newer weights."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from app.analysis.summary import RecordingSummary, summarize
from app.storage.eye_data import EyeData
from app.storage.look_log import LookLog
from app.storage.recorder import remove_recording
from app.storage.recording import (
    EVENTS_FILE,
    GAZE_FILE,
    LOOKS_FILE,
    SCREEN_VIDEO_FILE,
    STIMULI_FOLDER,
    VIDEO_FRAMES_FILE,
    read_recording,
)
from app.storage.remapper import Remapper
from calibration.fitted import restore
from models.network import GazeNetwork


def reprocess(
    folder: Path, out: Path, network: GazeNetwork, watch: Callable[[list[Path]], Iterable[Path]] = iter
) -> RecordingSummary:
    """Save a copy of a recording, with new points and no eye data, in `out`. The files of frames go through `watch`."""
    recording = read_recording(folder)
    eye_data = EyeData(folder)
    out.mkdir(parents=True, exist_ok=True)
    try:
        profile, person, learner = restore(eye_data.profile, network)
        with closing(Remapper(out, learner, are_stills=recording.info.clock == "nominal")) as remapper:
            origin_ms = 0.0
            for path in watch(eye_data.frame_files):
                frames = eye_data.frames_in(path)
                for frame, traits in zip(frames, person.predict([each.face for each in frames]).traits, strict=True):
                    remapper.add_frame(frame.row, frame.time_ms, traits, frame.repeated)
                if path == eye_data.frame_files[0] and frames[0].row < len(recording.times_ms):
                    origin_ms = frames[0].time_ms - recording.times_ms[frames[0].row]
            with closing(LookLog(out / LOOKS_FILE)) as look_log:
                for looks in eye_data.lessons():
                    lesson = learner.learn(looks)
                    remapper.add_lesson(lesson)
                    look_log.append(lesson, origin_ms)
            _copy_files(folder, out)
            remapper.rewrite(out / GAZE_FILE)

        changes: dict[str, object] = {"mapped_again": remapper.has_new_looks, "device": network.device}
        if network.sha256 != recording.info.model_sha256:  # The old figures say nothing of other weights.
            changes |= {"model_sha256": network.sha256, "validation": profile.validation, "validation_after": None}
        recording.info.model_copy(update=changes).save(out)
        return summarize(out, afresh=True)
    except BaseException:
        remove_recording(out)
        raise


def _copy_files(folder: Path, out: Path) -> None:
    for name in (GAZE_FILE, EVENTS_FILE):
        shutil.copyfile(folder / name, out / name)
    for path in (*folder.glob(VIDEO_FRAMES_FILE), *folder.glob(SCREEN_VIDEO_FILE.format(trial="*"))):
        shutil.copyfile(path, out / path.name)
    if (folder / STIMULI_FOLDER).is_dir():
        shutil.copytree(folder / STIMULI_FOLDER, out / STIMULI_FOLDER, dirs_exist_ok=True)
