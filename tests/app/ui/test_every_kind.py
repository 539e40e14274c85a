"""Two rendered people, who look at whatever is red on the real screen, take part in every kind of trial."""

import subprocess
from contextlib import closing
from dataclasses import replace
from functools import cache

import av
import cv2
import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QGuiApplication

from app.analysis.pictures import whole_of
from app.analysis.replay import make_replays
from app.live import events
from app.sources import demo
from app.sources.clock import now_ms
from app.sources.frame import CameraInfo, Frame
from app.sources.names import DEMO
from app.storage.recording import read_recording
from app.study.kinds import Kind
from app.study.slideshow import Part
from app.ui.theme import ACCENT
from tests.systems import needs_xvfb
from training.render.desk import Desk

DESIGN = """kind,stimulus,stimulus_2,pdf_page,text,seconds,keys,choices,keep,mood
,,,,أهلاً وسهلاً. Καλώς ήρθατε.,,space,,,
,spot.png,,,,1.5,,,,calm
,leaflet.pdf,,2,,,f j,,,calm
,red.png,blue.png,,,1.5,,,,tense
,page.png,,,,,space,,,tense
,ball.mp4,,,,,,,,tense
,,,,Did it move?,,,Yes | No,,
,,,,Buy a ticket.,,,,video,
"""
SPOT_ON_PAGE_PX = 1000, 3900
VIDEO_FRAMES = 30


def ball_px(frame):
    return 120 + 14 * frame, 100 + 5 * frame


def with_spot(size_px, centre_px):
    picture = Image.new("RGB", size_px, "white")
    ImageDraw.Draw(picture).circle(centre_px, size_px[0] / 30, "red")
    return picture


class Onlooker(demo.DemoCamera):
    """Filmed at 10 Hz. They look at any target, and otherwise at `red`. They blink as a target moves."""

    def __init__(self, person):
        super().__init__()
        self.camera = CameraInfo("Rendered", simulated_screen=self.screen)
        self.red = None
        self._target = None
        self._blinks = False
        desk = replace(Desk.with_person(person), seat_mm=np.array([0.0, 45, 530]))
        self._film = cache(lambda gaze_px, shut: desk.film(desk.scene(gaze_px, shut=shut), np.random.default_rng(0)))

    def show_target(self, target):
        self._target = target
        self._blinks = target is not None

    def read(self):
        demo.time.sleep(0.1)
        self._next_number += 1
        time_ms = now_ms()
        place = (0.5, 0.5) if self._blinks else self._target or self.red or (0.5, 0.5)
        image = self._film(tuple((self.screen.size_px * place).round()), int(self._blinks))
        self._blinks = False
        image = image.copy()
        image[0, 0] = self._next_number % 256  # A camera that repeats its picture is taken to have stalled.
        return Frame(self._next_number, time_ms, image)

    def look_at_screen(self):
        picture = QGuiApplication.primaryScreen().grabWindow().toImage()
        pixels = np.array(picture.constBits()).reshape(picture.height(), picture.width(), 4)[::4, ::4]
        rows, columns = np.nonzero((pixels[..., 2] > 200) & (pixels[..., :2].max(axis=2) < 80))
        self.red = (columns.mean() / pixels.shape[1], rows.mean() / pixels.shape[0]) if len(rows) else None


@pytest.fixture
def design(tmp_path, write_video):
    with_spot((1600, 900), (1200, 250)).save(tmp_path / "spot.png")
    pages = [Image.new("RGB", (600, 400), "white"), with_spot((600, 400), (150, 300))]
    pages[0].save(tmp_path / "leaflet.pdf", save_all=True, append_images=pages[1:], resolution=150)
    for colour in ("red", "blue"):
        Image.new("RGB", (400, 300), colour).save(tmp_path / f"{colour}.png")
    with_spot((1440, 6000), SPOT_ON_PAGE_PX).save(tmp_path / "page.png")
    write_video(tmp_path / "ball.mp4", [np.array(with_spot((640, 360), ball_px(n))) for n in range(VIDEO_FRAMES)])
    (tmp_path / "trials.csv").write_text(DESIGN)
    return tmp_path / "trials.csv"


@pytest.fixture
def sit_down_at_window(launch, click, monkeypatch):
    def start(person):
        onlooker = Onlooker(person)
        monkeypatch.setattr("app.live.worker.open_camera", lambda name: onlooker)
        window = launch(DEMO)

        def look(event):
            if isinstance(event, events.FrameTracked) and window.surfaces.presenter:
                onlooker.look_at_screen()

        window.heard.connect(look)
        click(window.to_study)
        return window, onlooker

    return start


@pytest.fixture
def take_part(qtbot, click, until, until_slide, let_pass):
    def run(window, onlooker, key, answer):
        stage = window.surfaces.stage
        until(lambda: window.state.camera)
        click(window.study.next)
        until_slide(window, Kind.TEXT)
        let_pass(0.5)
        qtbot.keyClick(stage, Qt.Key.Key_Space)
        until(lambda: until_slide(window).trial.pdf_page)
        let_pass(1.5)
        qtbot.keyClicks(stage, f"x{key}")

        until_slide(window, Kind.TALL_PAGE)
        while onlooker.red is None or onlooker.red[1] > 0.7:
            qtbot.keyClick(stage, Qt.Key.Key_Down)
            qtbot.keyClick(stage, Qt.Key.Key_Down)
            onlooker.look_at_screen()
        let_pass(1.5)
        QCursor.setPos(900, 900)
        before = onlooker.red
        subprocess.run(["xdotool", "click", "5", "click", "5"], check=True)
        until(lambda: onlooker.red[1] < before[1] - 0.2)
        let_pass(1.5)
        qtbot.keyClick(stage, Qt.Key.Key_Space)

        until_slide(window, Kind.QUESTION)
        let_pass(0.5)
        qtbot.mouseClick(stage, Qt.MouseButton.LeftButton, pos=stage.scene.view.boxes()[answer].center().toPoint())
        until_slide(window, Kind.DESKTOP, Part.BRIEFING)
        let_pass(0.5)
        qtbot.keyClick(stage, Qt.Key.Key_Space)
        until_slide(window, Kind.DESKTOP)
        let_pass(1)
        subprocess.run(
            ["xdotool", *["mousemove", "1700", "1000", "click", "1", "click", "4", "type", "secret"]], check=True
        )
        let_pass(1)
        QCursor.setPos(960, 0)
        until(window.surfaces.bar.isVisible)
        let_pass(1)
        click(window.surfaces.bar.done)
        until(lambda: window.page is window.saved)
        return window.saved.folder

    return run


def check_desktop_task(folder):
    mouse = [(event.label, event.x_px, event.y_px) for event in read_recording(folder).events if event.event == "mouse"]
    assert mouse == [("click", 1700, 1000), ("scroll up", 1700, 1000)]
    assert "secret" not in (folder / "events.csv").read_text()
    with av.open(str(folder / "screen-8.mp4")) as video:
        frames = [(frame.time, frame.to_ndarray(format="rgb24")[:120, 600:1300]) for frame in video.decode(video=0)]
    assert frames[-1][0] > 2.5
    bars_blue = np.array(list(bytes.fromhex(ACCENT[1:])))
    assert not any(cv2.inRange(top, bars_blue - 25, bars_blue + 25).any() for _, top in frames)


def check_replays(results):
    """The video and both people's screens play."""
    replays = {stimulus.name: make_replays(results, stimulus) for stimulus in results.presented}
    assert [replay.backdrop.moves for replay in replays["Buy a ticket."]] == [True, True]
    (ball,) = replays["ball.mp4"]
    size_px = ball.stimulus.width_px, ball.stimulus.height_px
    with closing(ball.backdrop):
        for time_ms in (2450, 1050):
            rows, columns = np.nonzero(ball.backdrop.picture(time_ms, whole_of(ball.stimulus), size_px)[..., 0] < 128)
            assert (columns.mean(), rows.mean()) == pytest.approx(ball_px(time_ms // 100), abs=2)


@needs_xvfb
@pytest.mark.timeout(600)
def test_two_people_with_a_restart_between_them(
    design, sit_down_at_window, take_part, until, command, results_of, tmp_path
):
    window, onlooker = sit_down_at_window(11)
    window.study.current.open(tmp_path / "Every kind")
    window.study.trials.add_table(design)
    until(lambda: window.study.trials.model.rowCount() == 8)
    assert {trial.kind for trial in window.study.current.study.design.trials} == set(Kind)
    check_desktop_task(take_part(window, onlooker, "f", "Yes"))
    window.close()

    window, onlooker = sit_down_at_window(13)
    assert window.study.name.text() == "P02"
    take_part(window, onlooker, "j", "No")
    window.close()

    check_replays(results_of(tmp_path / "Every kind"))
    for name in ("samples", "tables"):
        done = command("export", tmp_path / "Every kind", "--format", name, "--out", tmp_path / name)
        assert done.returncode == 0, done.stderr
    samples = pd.read_csv(tmp_path / "samples/samples.csv").query("state == 'tracked' and time_ms > 400")
    trials = pd.read_csv(tmp_path / "tables/trials.csv").set_index(["participant", "trial"])
    dwell_ms = pd.read_csv(tmp_path / "tables/area_results.csv").set_index(["participant", "area"]).dwell_ms
    for name, key, answer, sides in [
        ("P01", "f", "Yes", "red.png | blue.png"),
        ("P02", "j", "No", "blue.png | red.png"),
    ]:
        own = dict(list(samples[samples.participant == name].groupby("stimulus")))
        assert list(own["spot.png"][["x_px", "y_px"]].median()) == pytest.approx([1200, 250], abs=60)
        assert list(own["leaflet.pdf, page 2"][["x_px", "y_px"]].median()) == pytest.approx([150, 300], abs=30)
        off_spot_px = np.linalg.norm(own["page.png"][["x_px", "y_px"]].to_numpy() - SPOT_ON_PAGE_PX, axis=1)
        assert np.mean(off_spot_px < 100) > 0.7  # The wheel moved it by 180.
        video = own["ball.mp4"]
        off_ball_px = np.linalg.norm(video[["x_px", "y_px"]] - np.transpose(ball_px(video.video_frame)), axis=1)
        assert np.median(off_ball_px) < 35 and np.ptp(video.video_frame) > 20
        assert trials.sides[name, 4] == sides
        assert dwell_ms[name, "red.png"] > 900 and dwell_ms[name, "blue.png"] < 300
        assert list(trials.response[name].fillna("")) == ["space", "", key, "", "space", "", answer, "done"]
        assert trials.reaction_time_ms[name, 3] == pytest.approx(1600, abs=200)
        assert trials.about[name, 7] == "ball.mp4" and trials.mood[name, 4] == "tense"
        assert list(trials.shown_ms[name][[2, 4, 6]]) == pytest.approx([1500, 1500, 3000], abs=250)
