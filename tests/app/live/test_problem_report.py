"""Names and paths are planted everywhere that a report could find them."""

import platform
import runpy
import socket
from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.live.problem_report import Equipment, MonitorSize, problem_report
from app.storage import failures, paths
from app.storage.failures import describe_failure, note_failure
from calibration.files import write_atomic
from calibration.profile_file import load_profile

USERS_SCRIPT = """
from calibration.files import write_atomic

class AnnasError(KeyError):
    pass

def save_for_anna(path):
    try:
        write_atomic(path, b"Anna")
    except OSError as error:
        error.add_note("Anna's disk")
        raise AnnasError("Anna") from error
"""


@pytest.fixture(autouse=True)
def restart(monkeypatch):
    """Forgets what has been noted, as a new start does."""

    def forget():
        monkeypatch.setattr(failures, "_recent", deque(maxlen=failures.MAX_RECENT))

    forget()
    return forget


def caught(action, *arguments):
    with pytest.raises(Exception) as raised:
        action(*arguments)
    return raised.value


def test_a_report_says_what_failed_and_where_and_nothing_of_the_user(tmp_path, monkeypatch):
    monkeypatch.setattr(platform, "release", lambda: "6.1.0-anna")
    script = tmp_path / "anna_study.py"
    script.write_text(USERS_SCRIPT)
    save = runpy.run_path(str(script), run_name="anna_study")["save_for_anna"]
    note_failure(caught(save, tmp_path / "Anna Smith" / "notes.csv"))
    note_failure(caught(load_profile, tmp_path / "Anna.gazeprofile"))

    report = problem_report(Equipment("processor", (1280, 720), 29.7, False, "anna", [MonitorSize(2560, 1600, 1.5)]))
    for fact in ("KeyError", "after FileNotFoundError (ENOENT)", "calibration/files.py:", " in replacing"):
        assert fact in report
    for fact in ("calibration/profile_file.py:", "1280x720 at 30 Hz", "2560x1600 at 150%", "mediapipe 0.10.33"):
        assert fact in report
    assert "anna" not in report.lower() and tmp_path.name not in report and "site-packages" not in report
    assert " /" not in report and "\\" not in report
    assert socket.gethostname() not in report.split()
    assert "anna" not in paths.last_fault_file().read_text().lower()


@given(st.text(), st.sampled_from([ValueError, OSError, SyntaxError, ImportError, ExceptionGroup]))
def test_an_errors_words_change_nothing_in_its_description(words, kind):
    def error_with(text):
        return kind(text, [KeyError(text)]) if kind is ExceptionGroup else kind(text)

    assert describe_failure(error_with(words)) == describe_failure(error_with("")) == kind.__name__


def test_only_an_unexpected_error_outlasts_the_program(restart, tmp_path):
    note_failure(caught(write_atomic, tmp_path / "no folder" / "file", b""))
    assert not paths.last_fault_file().exists()
    note_failure(caught(write_atomic, None, b""))
    assert problem_report(Equipment()).count("AttributeError") == 1
    restart()
    report = problem_report(Equipment())
    assert "AttributeError" in report and "FileNotFoundError" not in report


def test_a_disk_that_refuses_the_note_loses_nothing_of_the_report():
    paths.last_fault_file().mkdir(parents=True)
    note_failure(ZeroDivisionError())
    assert "ZeroDivisionError" in problem_report(Equipment())
