"""The real program, with a fault planted in it whose message names the user."""

import pytest

PLANT = """
import sys
from app.cli.main import main
from app.storage import paths

def fail(*arguments, **options):
    raise LookupError("C:/Users/Anna/P01")
"""
WITHOUT_CONSOLE = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from app.ui.problems import ReportDialog

application = QApplication([])
terminal = sys.stdout
sys.stdout = sys.stderr = None

def act_as_user():
    for window in application.topLevelWidgets():
        if isinstance(window, ReportDialog) and window.isVisible():
            window.copy.click()
            print(ascii(window.problem.text()), application.clipboard().text(), sep="\\n", file=terminal, flush=True)
            application.closeAllWindows()
        elif hasattr(window, "setup") and window.isVisible() and window.problem.isVisible():
            window.problem.report.click()

user = QTimer(interval=100)
user.timeout.connect(act_as_user)
user.start()
"""


@pytest.fixture
def run(command):
    return lambda *lines: command("-c", "\n".join([PLANT, *lines, "main()"]), program="python")


def test_a_command_that_meets_a_fault_prints_a_report_which_doctor_can_give_again(run, command, tmp_path):
    done = run(
        "import models.network",
        "models.network.load_network = fail",
        "sys.argv[1:] = ['stream', '--demo', '--open-gaze', '0']",
    )
    message, _, report = done.stderr.partition("Gaze Tracker: ")
    assert done.returncode == 1 and "Anna" in message and "Traceback" not in done.stderr
    assert "LookupError" in report and "app/cli/stream.py:" in report and "Anna" not in report

    again = command("doctor", "--report", "--model", tmp_path / "Anna.onnx").stdout
    assert "LookupError" in again and "app/cli/doctor.py:" in again
    assert "Anna" not in again and tmp_path.name not in again


def test_with_no_console_a_fault_in_the_window_is_shown_and_can_be_copied(run, qapp):
    fault = "paths.saved_profiles = fail"
    done = run(WITHOUT_CONSOLE, fault, "sys.argv[1:] = ['--demo']")
    assert done.returncode == 0
    assert "LookupError" in done.stdout and "app/ui/pages/setup.py:" in done.stdout and "Anna" not in done.stdout


@pytest.mark.parametrize(
    ("planted", "place"),
    [("paths.settings_file = fail", "app/ui/settings.py:"), ("sys.argv[1:] = ['--model', 'Anna.onnx']", "models/")],
    ids=["fault", "missing file"],
)
def test_with_no_console_a_window_that_cannot_start_says_why(run, qapp, planted, place):
    done = run(WITHOUT_CONSOLE, planted)
    shown, _, copied = done.stdout.partition("\n")
    assert done.returncode == 1 and "Anna" in shown
    assert place in copied and "Monitors: " in copied and "Anna" not in copied
