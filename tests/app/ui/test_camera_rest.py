"""The camera is released during Review."""

import threading

import pytest

from app.sources.demo import DemoCamera


@pytest.fixture
def device(monkeypatch):
    """What the demo's camera has been told, as a webcam's driver would be."""
    calls = []
    monkeypatch.setattr(DemoCamera, "close", lambda _: calls.append("close"))
    monkeypatch.setattr(DemoCamera, "reopen", lambda _: calls.append("reopen"))
    return calls


def test_the_camera_is_released_in_review_and_comes_back_calibrated(device, ready, click, until, clock):
    profile = ready.state.profile
    click(ready.to_review)
    until(lambda: ready.statusBar().currentMessage() == "The camera is off")
    assert device == ["close"]
    assert "capture" not in [thread.name for thread in threading.enumerate()]

    clock.seconds += 600
    click(ready.tabs.record)
    until(lambda: ready.status.last_frame and ready.status.last_frame.result.sample.point_px is not None)
    assert device == ["close", "reopen"]
    assert ready.state.profile is profile and not ready.problem.isVisible()
    assert ready.status.last_frame.dropped < 100


def test_a_stream_keeps_the_camera_on_in_review(device, ready, click, until, let_pass, monkeypatch):
    monkeypatch.setattr("app.ui.widgets.stream_menu.OPEN_GAZE_PORT", 0)
    ready.streams.open_gaze.trigger()
    click(ready.to_review)
    let_pass(1)
    assert not device

    ready.streams.open_gaze.trigger()
    until(lambda: ready.state.camera_is_resting)
    ready.streams.open_gaze.trigger()
    until(lambda: ready.status.last_frame)
    assert device == ["close", "reopen"]
