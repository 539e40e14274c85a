"""A live recording under way, with whatever is shown while it runs."""

import hashlib
import math
import random

from app.analysis.summary import RecordingSummary, explain_unfinished, finish_recording
from app.live import commands
from app.live.state import RecordingState
from app.sources.clock import now_ms
from app.sources.frame import CameraInfo
from app.storage.event_log import LoggedEvent
from app.storage.names import safe_name
from app.storage.paths import dated_folder
from app.storage.recorder import Recorder
from app.study.plan import Plan
from app.study.slideshow import Slideshow
from app.study.stimulus import HASH_LENGTH, Stimulus
from app.study.trial import trial_event
from calibration.fitted import Calibration
from models.network import GazeNetwork

MIN_CHECK_INTERVAL_MS = 30_000.0


class LiveRecording:
    """Carries out one plan, in a new folder. Until it is finished, any method raises `OSError` if the disk fails."""

    def __init__(
        self, plan: Plan, stimuli: list[Stimulus], calibration: Calibration, network: GazeNetwork, camera: CameraInfo
    ) -> None:
        self.plan = plan
        profile = calibration.profile
        folder = dated_folder(plan.parent, _folder_suffix(plan, camera))
        self.recorder = Recorder(
            folder, profile, network, camera, plan.participant, calibration.learner, plan.keeps_eye_data
        )
        self._screen = profile.screen
        self._started_ms = now_ms()
        self._next_check_ms = -math.inf
        self._markers_numbered = 0
        self._screenshots_kept = 0
        self._slideshow = self._prepare_slideshow(stimuli) if stimuli else None

    @property
    def state(self) -> RecordingState:
        return RecordingState(self.plan, self._started_ms, self._slideshow.slide if self._slideshow else None)

    def is_over(self, time_ms: float) -> bool:
        """Whether the last image has gone or, without images, the planned time has passed."""
        if self._slideshow:
            return self._slideshow.is_over
        return self.plan.seconds is not None and self.recorder.elapsed_ms(time_ms) >= 1000 * self.plan.seconds

    def is_cross_over(self, time_ms: float) -> bool:
        """Whether a fixation cross has just had its time."""
        return self._slideshow is not None and self._slideshow.is_cross_over(time_ms)

    def allow_check(self, time_ms: float) -> bool:
        """Whether a check may come before the next image. One that is allowed counts as having been run."""
        if not self.plan.checks_between or time_ms < self._next_check_ms:
            return False
        self._next_check_ms = time_ms + MIN_CHECK_INTERVAL_MS
        return True

    def repeat_cross(self) -> None:
        """Begin the cross again, after a check."""
        if self._slideshow:
            self._slideshow.repeat_cross()

    def move_on(self, time_ms: float) -> None:
        """Move the images on to this time."""
        if self._slideshow:
            self._slideshow.step(time_ms)

    def take_input(self, command: commands.RecordingInput) -> None:
        """Act on something that happened outside the camera's view."""
        match command:
            case commands.Mark(time_ms, label):
                self._mark(time_ms, label)
            case commands.ChangeTrial(time_ms, name, condition):
                self.recorder.log(trial_event(time_ms, name, condition, self._screen))
            case commands.SlideDrawn(time_ms) if self._slideshow:
                self._slideshow.slide_drawn(time_ms)
            case commands.KeyPressed(time_ms) if self._slideshow:
                self._slideshow.press_key(time_ms)
            case commands.AddScreenshot(time_ms, jpeg) if self.plan.screenshots:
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
        try:
            return finish_recording(self.recorder)
        except OSError as error:
            raise explain_unfinished(error, self.recorder.folder) from error

    def _prepare_slideshow(self, stimuli: list[Stimulus]) -> Slideshow:
        try:
            for stimulus in stimuli:
                assert stimulus.picture, "Every prepared image has a copy."
                self.recorder.keep_picture(stimulus.file, stimulus.picture.read_bytes())
        except OSError:
            self.recorder.discard()
            raise
        order = random.sample(stimuli, len(stimuli)) if self.plan.shuffled else stimuli
        return Slideshow(order, self.plan.seconds, self._screen, self.recorder.log)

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
