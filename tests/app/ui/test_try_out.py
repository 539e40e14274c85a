from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from app.sources.demo import DemoCamera
from app.ui.screen import seaside


def test_the_things_lie_where_the_demos_person_looks():
    person = DemoCamera()
    looked_at_px = np.unique(person.gazes_px[person.scanpath], axis=0)
    assert np.array(sorted(seaside.PLACES_PX.values())) == pytest.approx(looked_at_px, abs=1)
    drawing = seaside.load_drawing()
    for name, place_px in seaside.PLACES_PX.items():
        assert drawing.boundsOnElement(name).contains(*place_px)


def test_each_thing_answers_to_the_gaze_and_then_rests(ready, click, until):
    click(ready.recorder.try_out)
    view = ready.surfaces.try_out_view
    ray_of_sun = QPoint(1574, 150)
    at_rest = ready.surfaces.stage.grab().toImage().pixelColor(ray_of_sun)
    for name in seaside.PLACES_PX:
        until(lambda name=name: view.wakefulness[name] == 1)
    assert ready.surfaces.stage.grab().toImage().pixelColor(ray_of_sun) != at_rest
    until(lambda: view.wakefulness["sun"] == 0)


def test_a_thing_answers_despite_two_degrees_of_error_on_a_laptop(ready, click):
    click(ready.recorder.try_out)
    view = ready.surfaces.try_out_view
    two_degrees_px = 600 * np.tan(np.radians(2)) * 1920 / 290
    for name, place_px in seaside.PLACES_PX.items():
        for angle in np.linspace(0, 2 * np.pi, 12):
            gaze = tuple((place_px + two_degrees_px * np.array([np.cos(angle), np.sin(angle)])) / (1920, 1080))
            view.follow_gaze(0, None)
            view.follow_gaze(1000, gaze)
            assert [each for each, wakefulness in view.wakefulness.items() if wakefulness] == [name]


def test_a_real_persons_click_is_reported_as_a_look(ready, qtbot):
    ready.surfaces.show_state(replace(ready.state, camera=replace(ready.state.camera, simulated_screen=None)))
    ready.surfaces.try_out()
    with qtbot.waitSignal(ready.surfaces.stage.clicked) as clicked:
        qtbot.mouseClick(ready.surfaces.stage, Qt.MouseButton.LeftButton, pos=QPoint(384, 324))
    assert clicked.args[1] == pytest.approx((0.2, 0.3))
