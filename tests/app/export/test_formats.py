"""A new format is one file and one line. These tests add the one in docs/extending.md to a copy of the app."""

import os
import shutil
from pathlib import Path

import pytest

import app

NEW_FILE = "app/export/blinks.py"
NEW_LINE = '    Format("blinks", "Blinks…", "app.export.blinks"),\n'
EXPECTED = "participant,start_ms,duration_ms\nAnn,200,100\n"

EXPORT_FROM_THE_MENU = """
import sys
from pathlib import Path

from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog

from app.ui.review.page import ReviewPage

recording, parent = sys.argv[1:]
QFileDialog.getExistingDirectory = lambda *_: parent
QDesktopServices.openUrl = print
application = QApplication([])
page = ReviewPage()

page.open(Path(recording))
page.jobs.run(lambda: None, then=lambda _: application.exit())  # Jobs end in order.
application.exec()

(action,) = [action for action in page.export.menu().actions() if action.text() == "Blinks…"]
action.trigger()
page.jobs.close()
"""


@pytest.fixture
def in_extended_app(tmp_path_factory, example_code):
    """The options that make a command run the copy."""
    original = Path(app.__file__).parent
    root = tmp_path_factory.mktemp("extended")
    shutil.copytree(original, root / "app")
    (root / NEW_FILE).write_text(example_code(NEW_FILE), "utf-8")
    listing = root / "app/export/formats.py"
    listing.write_text(listing.read_text("utf-8").replace("FORMATS = [\n", "FORMATS = [\n" + NEW_LINE), "utf-8")
    search_path = os.pathsep.join([str(root), str(original.parent)])
    return {"cwd": root, "env": os.environ | {"PYTHONPATH": search_path}}


@pytest.fixture(scope="module")
def recording(save_recording):
    return save_recording([(5, 5)] * 10 + [None] * 5 + [(5, 5)] * 10, "Ann")


def test_the_command_offers_a_new_format(command, in_extended_app, recording, tmp_path):
    done = command("export", recording, "--format", "blinks", "--out", tmp_path, **in_extended_app)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "blinks.csv").read_text() == EXPECTED


@pytest.mark.slow
def test_the_review_pages_menu_offers_a_new_format(command, in_extended_app, recording, tmp_path):
    done = command("-c", EXPORT_FROM_THE_MENU, recording, tmp_path, program="python", **in_extended_app)
    assert done.returncode == 0, done.stderr
    (exported,) = tmp_path.glob("* blinks/blinks.csv")
    assert exported.read_text() == EXPECTED
