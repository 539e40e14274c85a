"""The window is real. What only a Mac or Windows has is a stand-in that keeps that system's rules."""

import ctypes
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt

from app.ui.screen import foreground
from app.ui.screen.stage import Stage

OWN_THREAD = 7
BROWSERS_THREAD = 9


@pytest.fixture
def stage(qtbot):
    made = Stage()
    qtbot.addWidget(made)
    return made


def test_the_stage_covers_the_monitor_above_other_programs(stage, qapp):
    stage.open_on(qapp.primaryScreen())
    assert stage.isFullScreen() and stage.windowHandle().flags() & Qt.WindowType.WindowStaysOnTopHint


@pytest.mark.parametrize("ending", [Stage.hide, Stage.close])
def test_on_a_mac_it_makes_no_space_and_gives_the_dock_and_the_menu_bar_back(stage, qapp, monkeypatch, ending):
    options = []
    application = SimpleNamespace(setPresentationOptions_=options.append)
    app_kit = SimpleNamespace(
        NSApplication=SimpleNamespace(sharedApplication=lambda: application),
        NSApplicationPresentationDefault=0,
        NSApplicationPresentationHideDock=2,
        NSApplicationPresentationHideMenuBar=8,
    )
    monkeypatch.setitem(sys.modules, "AppKit", app_kit)
    monkeypatch.setattr(foreground, "_window_system", lambda: "cocoa")
    stage.open_on(qapp.primaryScreen())
    assert stage.isVisible() and not stage.isFullScreen()
    assert stage.geometry() == qapp.primaryScreen().geometry()
    assert options == [2 | 8]
    ending(stage)
    assert options[-1] == 0


class WindowsDesktop:
    """A browser is in front. The keyboard goes only to a thread whose input is joined to the browser's."""

    def __init__(self, is_browser_hung):
        self.joined = set()
        self.keyboard_thread = BROWSERS_THREAD
        self.GetForegroundWindow = lambda: 1
        self.GetWindowThreadProcessId = lambda window, process: self.keyboard_thread
        self.GetCurrentThreadId = lambda: OWN_THREAD
        self.IsHungAppWindow = lambda window: is_browser_hung

    def AttachThreadInput(self, first, second, is_joining):
        self.joined = {first, second} if is_joining else set()
        return True

    def activate(self):
        if self.joined == {OWN_THREAD, BROWSERS_THREAD}:
            self.keyboard_thread = OWN_THREAD


@pytest.mark.parametrize(("is_hung", "expected"), [(False, OWN_THREAD), (True, BROWSERS_THREAD)])
def test_on_windows_it_takes_the_keyboard_from_any_program_that_answers(stage, qapp, monkeypatch, is_hung, expected):
    desktop = WindowsDesktop(is_hung)
    monkeypatch.setattr(foreground, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: desktop, raising=False)
    monkeypatch.setattr(stage, "activateWindow", desktop.activate)
    stage.open_on(qapp.primaryScreen())
    assert desktop.keyboard_thread == expected and not desktop.joined
