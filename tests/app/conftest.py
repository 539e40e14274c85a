import re
import shutil
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import cache
from pathlib import Path
from types import ModuleType

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from app.analysis.areas_file import read_areas
from app.analysis.opening import open_study
from app.analysis.summary import summarize
from app.live import commands, events
from app.live.session import Session
from app.offline.demo import calibrate_demo
from app.sources.demo import DemoCamera
from app.sources.frame import CameraInfo, Frame
from app.storage.event_log import LoggedEvent
from app.storage.recorder import Recorder
from app.storage.recording import read_info, read_recording
from app.streams.hub import Streams
from app.study.adding import rows_for_files
from app.study.folder import list_stimuli
from app.study.plan import Plan
from app.study.prepare import MaterialStore
from app.study.schedule import schedule
from app.study.settings import Settings
from app.study.slideshow import Part, Slideshow
from app.study.stimulus import Stimulus
from app.study.study import Study
from app.tracking.sample import GazeSample
from tests.app import planted

MAX_FRAMES = 5000


def unchanged(frame):
    return frame


class Sitting:
    """A session with a simulated person, whose frames can be altered on their way."""

    def __init__(self, tracker, camera, streams):
        self.camera = camera
        self.heard = []
        """Every event but those of frames and states."""
        self.shown = []
        """Every target so far."""
        self.states = []
        self.session = Session(tracker, camera, self._hear, streams)
        self.handle = self.session.handle

    @property
    def state(self):
        return self.states[-1]

    def _hear(self, event):
        if isinstance(event, events.FrameTracked):
            self.result = event.result
        elif isinstance(event, events.StateChanged):
            prompt = event.state.prompt
            if prompt and prompt.target and prompt is not self.state.prompt:
                self.shown.append(prompt.target)
            self.states.append(event.state)
        else:
            self.heard.append(event)

    def calibrate(self, alter=unchanged, **options):
        self.handle(commands.Calibrate(self.camera.screen, **options))
        return self.wait_for(events.Calibrated, alter).profile

    def record(self, plan):
        """Starts a recording, and gives its folder."""
        self.handle(commands.StartRecording(plan, self.state.profile.screen))
        return self.heard[-1].folder

    def presenting(self, on_slide=lambda show, time_ms: None):
        """Gives an `alter` that shows a study's trials as the window would, but draws each slide at once."""
        show = None
        checks_ended = None

        def present(frame):
            nonlocal show, checks_ended
            recording = self.state.recording
            if recording is None or checks_ended == self.heard.count(events.CheckEnded()):
                return frame
            is_due = show is None or checks_ended is not None or frame.time_ms >= show.due_ms
            show = show or Slideshow(recording.plan.run, 60, lambda event: self.handle(commands.Log(event)))
            checks_ended = None
            if is_due and show.is_at_end and show.slide.part is Part.BLANK:
                self.handle(commands.StopRecording())
            elif is_due and show.slide.part is Part.CROSS and recording.wants_check:
                show.hold()
                checks_ended = self.heard.count(events.CheckEnded())
                self.handle(commands.CheckBetweenTrials())
            elif is_due:
                show.finish(frame.time_ms)
                show.move_on()
            show.drawn(frame.time_ms)
            on_slide(show, frame.time_ms)
            return frame

        return present

    def step(self, alter=unchanged):
        self.session.step(alter(self.camera.read()))
        return self.result.sample

    def run(self, frames, alter=unchanged):
        """Each frame's sample."""
        return [self.step(alter) for _ in range(frames)]

    def run_until(self, condition, alter=unchanged):
        for _ in range(MAX_FRAMES):
            self.step(alter)
            if found := condition():
                return found
        raise AssertionError("It never happened")

    def wait_for(self, kind, alter=unchanged):
        start = len(self.heard)
        return self.run_until(lambda: [event for event in self.heard[start:] if isinstance(event, kind)], alter)[0]


class RenderedCamera:
    """Films a person at 10 Hz who looks wherever they are told, off by `slip_px`.

    They blink whenever the target moves, which spares rendering each frame of a glide.
    """

    def __init__(self, film, screen):
        self.screen = screen
        self.camera = CameraInfo("Rendered", simulated_screen=screen)
        self.slip_px = np.zeros(2)
        self.turn = 0.0
        self.idle = np.array([0.3, 0.3])
        """Where they look when there is no target."""
        self._film = film
        self._number = 0
        self._target = None
        self._blinks = False

    def show_target(self, target):
        self._target = target
        self._blinks = target is not None

    def expect_calibration(self):
        pass

    def expect_no_calibration(self):
        pass

    def read(self):
        self._number += 1
        if self._blinks:
            self._blinks = False
            return Frame(self._number, 100.0 * self._number, self._film(960, 540, self.turn, shut=1))
        place = self.idle if self._target is None else self._target
        x_px, y_px = place * self.screen.size_px + self.slip_px
        return Frame(self._number, 100.0 * self._number, self._film(round(x_px), round(y_px), self.turn))


def filming(desk):
    """Gives the picture of a gaze and a turn of the head. Each is rendered only once."""

    @cache
    def film(x_px, y_px, turn, shut=0):
        return desk.film(desk.scene((x_px, y_px), turn=np.array([0, turn, 0]), shut=shut), np.random.default_rng(0))

    return film


@pytest.fixture(scope="session")
def usual_film(desk):
    return filming(desk)


@pytest.fixture
def sit_down(tracker, screen, usual_film):
    """Starts a sitting at a camera or a desk. With neither, it is the usual desk."""
    sittings = []

    def start(camera=None, desk=None, streams=None):
        camera = camera or RenderedCamera(filming(desk) if desk else usual_film, screen)
        sittings.append(Sitting(tracker, camera, streams or Streams()))
        return sittings[-1]

    yield start
    for sitting in sittings:
        sitting.session.close()


@pytest.fixture
def sitting(sit_down):
    """With the demo's person."""
    return sit_down(DemoCamera(paced=False))


@pytest.fixture
def rendered(sit_down):
    """With the person at the usual desk."""
    return sit_down()


@pytest.fixture
def calibrated(rendered, profile_path, screen, tmp_path_factory):
    """The same, with a copy of their saved profile loaded, since it keeps what it learns."""
    copy = shutil.copy(profile_path, tmp_path_factory.mktemp("profile"))
    rendered.handle(commands.LoadProfile(Path(copy), screen))
    return rendered


@pytest.fixture(scope="session")
def demo_profile(network):
    return calibrate_demo(network)


@pytest.fixture
def images(tmp_path):
    """Wide, tall and small, each in a colour of its own."""
    folder = tmp_path / "désigns"
    folder.mkdir()
    Image.new("RGB", (2400, 800), "red").save(folder / "1 wide.png")
    Image.new("RGB", (600, 900), "blue").save(folder / "2 tall.jpg")
    Image.new("RGB", (160, 90), "lime").save(folder / "10 small.png")
    return folder


@pytest.fixture
def make_study(tmp_path):
    """Saves a study with these rows, and then a trial for each of a folder's `images`."""

    def make(*rows, images=None, folder=None, **settings):
        study = Study(folder or tmp_path / "study")
        study.save_settings(Settings(**settings))
        study.insert([*rows, *(rows_for_files(list_stimuli(images), study.files) if images else [])], at=0)
        return study

    return make


@pytest.fixture
def store():
    with closing(MaterialStore()) as opened:
        yield opened


@pytest.fixture
def plan_for(store, screen):
    """Gives the plan of a participant's recording in a study."""

    def plan(study, participant="P1", progress=None, **options):
        run = schedule(study, store.prepare(study.design, screen), screen, progress)
        return Plan(study.folder, "trials", participant=participant, run=run, **options)

    return plan


@pytest.fixture
def desktop_plan(make_study, plan_for):
    """Gives the plan of one task on the desktop."""
    return lambda seconds="", **options: plan_for(make_study({"kind": "desktop", "seconds": seconds}), **options)


@pytest.fixture(scope="session")
def write_video():
    """Writes RGB frames as H.264, with a tone of 1 kHz between two times if it is to `beep`."""

    def write(path, frames, rate_hz=10, beep=None):
        path.parent.mkdir(parents=True, exist_ok=True)
        with av.open(str(path), "w") as container:
            video = container.add_stream("libx264", rate_hz, {"preset": "ultrafast"})
            video.cctx.height, video.cctx.width, _ = frames[0].shape
            audio = container.add_stream("aac", 44_100, layout="mono") if beep else None
            for frame in frames:
                container.mux(video.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
            container.mux(video.encode())
            if beep:
                times_s = np.arange(44_100 * len(frames) // rate_hz) / 44_100
                tone = 0.5 * np.sin(2000 * np.pi * times_s) * (times_s >= beep[0]) * (times_s < beep[1])
                sound = av.AudioFrame.from_ndarray(tone[None].astype(np.float32), "fltp", "mono")
                sound.sample_rate = 44_100
                sound.pts = 0
                container.mux([*audio.encode(sound), *audio.encode()])
        return path

    return write


@pytest.fixture
def room_for():
    """Limits the size of files. The system then takes part of a write and refuses the rest, as a full disk does."""
    resource = pytest.importorskip("resource", reason="Windows cannot limit the size of a program's files")

    @contextmanager
    def limit(size):
        usual, highest = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, highest))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, (usual, highest))

    return limit


@pytest.fixture(scope="session")
def start_recording(demo_profile, network, tmp_path_factory):
    """Records `points` at 50 Hz, with a blink for each None. `shown` maps times to images, and to None for the end."""
    first_ms = 5000
    first_frame = 7

    def start(points, participant="", shown=None, folder=None, interval_ms=20):
        folder = folder or tmp_path_factory.mktemp("recording")
        recorder = Recorder(folder, demo_profile, network, CameraInfo(), participant)
        for number, point in enumerate(points):
            state = "blink" if point is None else "tracked"
            recorder.write(GazeSample(first_ms + interval_ms * number, first_frame + number, state, point, point))
        for time_ms, image in (shown or {}).items():
            if image:
                recorder.log(Stimulus(*image).onset(first_ms + time_ms, demo_profile.screen))
            else:
                recorder.log(LoggedEvent(first_ms + time_ms, "stimulus_end"))
        return recorder

    return start


@pytest.fixture(scope="session")
def save_recording(start_recording):
    """The same as `start_recording`, but finished and summarised. It gives the folder."""

    def save(*arguments, **options):
        recorder = start_recording(*arguments, **options)
        recorder.finish()
        return summarize(recorder.folder).folder

    return save


@pytest.fixture(scope="session")
def record(start_recording):
    """Saves a recording that was validated at 1° five minutes before it began, and gives its folder.

    `pictures` are the copies of its images by file. `validation` and `changes` are fields of recording.json.
    """

    def save(folder, participant="", points=((400, 400),) * 50, shown=None, pictures=None, validation=None, **changes):
        recorder = start_recording(points, participant, shown, folder)
        for file, content in (pictures or {}).items():
            recorder.keep_picture(file, content)
        recorder.finish()
        info = read_info(folder).model_copy(update=changes)
        recent = {
            "method": "new targets",
            "accuracy_deg": 1.0,
            "verdict": "good",
            "measured": info.started - timedelta(minutes=5),
            "model_sha256": info.model_sha256,
        }
        info.validation = info.validation.model_copy(update=recent | (validation or {}))
        info.save(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def results_of():
    """Opens folders of recordings with their areas, as the commands do."""

    def read(*folders):
        study = open_study(folders)
        return study.results.with_areas([area for path in study.areas_files for area in read_areas(path)])

    return read


@pytest.fixture(scope="session")
def plant_study(record, tmp_path_factory):
    """Simulates a study in memory, from the fields of a `planted.Plan`."""
    template = read_recording(record(tmp_path_factory.mktemp("template")))
    return lambda **fields: planted.simulate(planted.Plan(**fields), template)


@pytest.fixture(scope="session")
def picture():
    """Gives the file of a picture of coloured blocks. Each seed has its own."""

    def encode(seed, size_px=(320, 180), suffix=".png"):
        blocks = np.random.default_rng(seed).integers(0, 256, (9, 16, 3), np.uint8)
        return cv2.imencode(suffix, cv2.resize(blocks, size_px))[1].tobytes()

    return encode


@pytest.fixture(scope="session")
def example_code():
    """Gives the block of docs/extending.md that begins with a file's name."""
    page = (Path(__file__).parents[2] / "docs/extending.md").read_text()
    return lambda name: re.search(f"```python\n(# {name}\n.*?)```", page, re.DOTALL)[1]


@pytest.fixture(scope="session")
def example(example_code):
    """Runs such a block, and gives it as a module."""

    def run(name):
        module = ModuleType(name)
        exec(example_code(name), vars(module))
        return module

    return run
