"""A live recording under way, with whatever is shown while it runs."""

import hashlib
import random
from collections.abc import Callable

from app.live.events import Slide
from app.sources.frame import CameraInfo, Seat
from app.storage.event_log import LoggedEvent
from app.storage.names import safe_name
from app.storage.paths import dated_folder
from app.storage.recorder import Recorder
from app.study.plan import Plan
from app.study.slideshow import Slideshow
from app.study.stimulus import Stimulus
from app.tracking.sample import GazeSample
from calibration.profile import Profile
from models.network import GazeNetwork


class LiveRecording:
    def __init__(
        self,
        plan: Plan,
        stimuli: list[Stimulus],
        profile: Profile,
        network: GazeNetwork,
        camera: Seat,
        show: Callable[[Slide], None],
    ) -> None:
        self.plan, self._screen, self._markers, self._screenshots = plan, profile.screen, 0, 0
        self.is_over = False
        suffix = "".join(f" {part}" for part in (safe_name(plan.participant), "simulated" * camera.simulated) if part)
        seconds, folder = None if stimuli else plan.seconds, dated_folder(plan.parent, suffix)
        self._seconds, self._show = seconds, show
        info = CameraInfo(camera.name, simulated_screen=profile.screen if camera.simulated else None)
        self.recorder = Recorder(folder, profile, network, info, plan.participant)
        try:
            for stimulus in stimuli:
                assert stimulus.picture
                self.recorder.keep_picture(stimulus.file, stimulus.picture.read_bytes())
        except OSError:
            self.recorder.discard()
            raise
        order = random.sample(stimuli, len(stimuli)) if plan.shuffled else stimuli
        self._slideshow = Slideshow(order, plan.seconds, self._screen, self.recorder.log) if stimuli else None

    def write(self, sample: GazeSample) -> None:
        self.recorder.write(sample)
        self.is_over = self.is_due(sample.time_ms)
        if self._slideshow:
            before = self._slideshow.slide
            self._slideshow.step(sample.time_ms)
            self.is_over = self._slideshow.is_over
            if self._slideshow.slide and self._slideshow.slide is not before:
                self._show(self._slideshow.slide)

    def is_due(self, time_ms: float) -> bool:
        return self._seconds is not None and self.recorder.elapsed_ms(time_ms) >= 1000 * self._seconds

    def slide_drawn(self, time_ms: float) -> None:
        if self._slideshow:
            self._slideshow.slide_drawn(time_ms)

    def press_key(self, time_ms: float) -> None:
        if self._slideshow:
            self._slideshow.press_key(time_ms)

    def mark(self, time_ms: float, label: str = "") -> None:
        """Markers with no label are numbered."""
        self._markers += not label
        self.recorder.log(LoggedEvent(time_ms, "marker", label=label or str(self._markers)))

    def add_screenshot(self, time_ms: float, jpeg: bytes) -> None:
        if self.plan.screenshots:
            self._screenshots += 1
            name, file = (
                f"{self.recorder.folder.name}, screenshot {self._screenshots}",
                hashlib.sha256(jpeg).hexdigest()[:16],
            )
            stimulus = Stimulus(name, self._screen.width_px, self._screen.height_px, f"{file}.jpg")
            self.recorder.keep_picture(stimulus.file, jpeg)
            self.recorder.log(stimulus.onset(time_ms, self._screen))
