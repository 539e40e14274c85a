"""A live recording under way, and what it is told of whatever is shown while it runs."""

import hashlib
import math
from contextlib import suppress

from app.analysis.summary import RecordingSummary, explain_unfinished, finish_recording
from app.analysis.timeline import VIEWED_EVENTS
from app.live import commands
from app.live.state import URGENT_REASONS, CheckReason, RecordingState
from app.sources.clock import now_ms
from app.sources.frame import CameraInfo
from app.storage.event_log import LoggedEvent
from app.storage.names import safe_name
from app.storage.paths import dated_folder
from app.storage.recorder import Recorder
from app.storage.video_log import DrawnFrame
from app.study.plan import Plan
from app.study.run import Run
from app.study.stimulus import HASH_LENGTH, Stimulus
from app.study.trial import trial_event
from calibration.fitted import Calibration
from models.network import GazeNetwork

MIN_CHECK_INTERVAL_MS = 30_000.0


class LiveRecording:
    """Carries out one plan, in a new folder. Until it is finished, any method raises `OSError` if the disk fails."""

    def __init__(self, plan: Plan, calibration: Calibration, network: GazeNetwork, camera: CameraInfo) -> None:
        self.plan = plan
        profile = calibration.profile
        folder = dated_folder(plan.parent, _folder_suffix(plan, camera))
        run_info = plan.run.info if plan.run else None
        self.recorder = Recorder(
            folder, profile, network, camera, plan.participant, calibration.learner, plan.keeps_eye_data, run_info
        )
        self.shows_cross = False
        self._screen = profile.screen
        self._next_check_ms = -math.inf
        self._markers_numbered = 0
        self._screenshots_kept = 0
        self._trial_on_show: float | None = None
        """The number of the run's trial that has begun and is not yet done."""
        if plan.run:
            self._keep_stimuli(plan.run)
        self._started_ms = now_ms()

    def state(self, time_ms: float, check_reason: CheckReason | None) -> RecordingState:
        """What can be seen of it at this time."""
        may_check = self.plan.run is not None and self.plan.checks_between and time_ms >= self._next_check_ms
        wants_check = may_check and check_reason in URGENT_REASONS
        return RecordingState(self.plan, self._started_ms, self.recorder.folder, self.shows_cross, wants_check)

    def is_over(self, time_ms: float) -> bool:
        """Whether the planned time has passed."""
        return self.plan.seconds is not None and self.recorder.elapsed_ms(time_ms) >= 1000 * self.plan.seconds

    def count_check(self, time_ms: float) -> None:
        """Ask for no other check for a while."""
        self._next_check_ms = time_ms + MIN_CHECK_INTERVAL_MS

    def take_input(self, command: commands.RecordingInput) -> None:
        """Act on something that happened outside the camera's view."""
        match command:
            case commands.Mark(time_ms, label):
                self._mark(time_ms, label)
            case commands.ChangeTrial(time_ms, name, condition):
                self.recorder.log(trial_event(time_ms, name, condition, self._screen))
            case commands.Log(DrawnFrame() as frame):
                self.recorder.log_video_frame(frame)
            case commands.Log(LoggedEvent() as event):
                self._log_from_run(event)
            case commands.AddScreenshot(time_ms, jpeg):
                self._keep_screenshot(time_ms, jpeg)

    def end_samples(self) -> None:
        """Make the samples safe on disk, ahead of `finish`. Raises `UserError` if the disk fails."""
        try:
            self.recorder.finish()
        except OSError as error:
            self.recorder.release()
            raise explain_unfinished(error, self.recorder.folder) from error

    def finish(self) -> RecordingSummary:
        """Close the files, map the samples again, and summarise them. Raises `UserError` if the disk fails."""
        if self._trial_on_show is not None and not self.plan.is_study:
            # A plain recording is whole wherever it is stopped. A disk that has failed is told of below.
            with suppress(OSError):
                self._log_from_run(LoggedEvent(now_ms(), "trial_done", trial=self._trial_on_show))
        try:
            return finish_recording(self.recorder)
        except OSError as error:
            raise explain_unfinished(error, self.recorder.folder) from error

    def _log_from_run(self, event: LoggedEvent) -> None:
        self.shows_cross = event.event == "cross"
        if event.event in VIEWED_EVENTS:
            self._trial_on_show = event.trial
        elif event.event == "trial_done":
            self._trial_on_show = None
        self.recorder.log(event)

    def _keep_stimuli(self, run: Run) -> None:
        """Copy each picture in. A study already has its videos, and a plain recording gets its own copy."""
        stimuli = (turn.material.stimulus for turn in run.turns)
        pictures = {stimulus.file: stimulus.picture for stimulus in stimuli if stimulus.picture}
        try:
            for name, picture in pictures.items():
                self.recorder.keep_picture(name, picture.read_bytes())
            for turn in run.turns:
                if turn.planned.video and not self.plan.is_study:
                    self.recorder.keep_video(turn.planned.video.name, turn.trial.files[0])
        except OSError:
            self.recorder.discard()
            raise

    def _mark(self, time_ms: float, label: str) -> None:
        if not label:
            self._markers_numbered += 1
            label = str(self._markers_numbered)
        self.recorder.log(LoggedEvent(time_ms, "marker", label=label))

    def _keep_screenshot(self, time_ms: float, jpeg: bytes) -> None:
        self._screenshots_kept += 1
        stimulus = Stimulus(
            name=f"{self.recorder.folder.name}, screenshot {self._screenshots_kept}",
            width_px=self._screen.width_px,
            height_px=self._screen.height_px,
            file=hashlib.sha256(jpeg).hexdigest()[:HASH_LENGTH] + ".jpg",
        )
        self.recorder.keep_picture(stimulus.file, jpeg)
        self.recorder.log(stimulus.onset(time_ms, self._screen))


def _folder_suffix(plan: Plan, camera: CameraInfo) -> str:
    """What follows the date in the folder's name."""
    suffix = f" {safe_name(plan.participant)}" if plan.participant.strip() else ""
    return f"{suffix} simulated" if camera.is_simulated else suffix
