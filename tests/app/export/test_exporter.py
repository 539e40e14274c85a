import signal

import pytest

from app.export.formats import FORMATS, format_named
from app.export.options import ExportOptions
from models.errors import UserError
from tests.systems import needs_unix_signals

NAMES = [each.name for each in FORMATS]
HOME = {0: ("home", 96, 54, "a.png")}
SHOP = {0: ("shop", 96, 54, "b.png")}

SIGNAL_WHILE_EXPORTING = """
import os
import sys

from app.cli.main import main
from app.export.draft import Draft

number = int(sys.argv.pop(1))
publish = Draft.publish


def publish_and_signal(draft, name):
    publish(draft, name)
    if name.endswith("physio.json"):
        os.kill(os.getpid(), number)


Draft.publish = publish_and_signal
main()
"""


@pytest.fixture(scope="module")
def studies(record, screen, tmp_path_factory):
    """The folder of two studies, which share no participant and no image. The screen is small, to save time."""
    root = tmp_path_factory.mktemp("studies")
    small = screen.model_copy(update={"width_px": 480, "height_px": 270})
    for folder, shown in (("pilot/Ann", HOME), ("pilot/Bo", HOME), ("main/Cy", SHOP)):
        record(root / folder, folder.rpartition("/")[2], shown=shown, screen=small)
    return root


@pytest.fixture
def out(tmp_path):
    return tmp_path / "new/out"


@pytest.fixture
def write(studies, results_of, out):
    """Exports a study or a recording, and gives what the user is told of other files."""

    def run(format_name, study="pilot", folder=out, **options):
        return format_named(format_name).load().write(results_of(studies / study), folder, ExportOptions(**options))

    return run


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def visible(folder):
    return sorted(name for name in contents(folder) if not name.startswith("."))


def test_nothing_is_exported_into_a_recording(write, studies):
    with pytest.raises(UserError, match="holds a recording"):
        write("csv", folder=studies / "pilot/Ann")


@pytest.mark.parametrize("format_name", NAMES)
def test_an_export_replaces_its_own_earlier_files_and_leaves_none_of_another_study(write, out, tmp_path, format_name):
    write(format_name, "main")
    write(format_name)
    assert write(format_name) == []
    write(format_name, folder=tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh")


def test_another_studys_files_in_another_format_are_moved_aside(write, out):
    write("csv", "main")
    (said,) = write("tables")
    (moved,) = out.glob("until */Cy 50 Hz.csv")
    assert str(moved.parent) in said
    assert not list(out.glob("*Hz.csv"))


def test_one_studys_formats_rates_and_recordings_may_share_a_folder(write, out):
    said = [*write("tables"), *write("csv", "pilot/Ann"), *write("csv", "pilot/Bo"), *write("csv", rate_hz=10)]
    assert said == []
    assert {"quality.csv", "Ann 50 Hz.csv", "Bo 50 Hz.csv", "Ann 10 Hz.csv"} <= set(visible(out))


def test_a_recording_that_was_renamed_is_not_there_twice(write, record, out, tmp_path):
    folder = record(tmp_path / "study/old")
    write("csv", folder)
    write("csv", folder.rename(folder.with_name("new")))
    assert visible(out) == ["new 50 Hz.csv"]


@pytest.mark.parametrize("was_exported", [False, True])
def test_a_file_that_the_user_wrote_or_edited_is_kept(write, out, was_exported):
    out.mkdir(parents=True)
    if was_exported:
        write("tables")
    with (out / "quality.csv").open("a") as file:
        file.write("my notes\n")
    (out / "plan.txt").write_text("mine")
    before = (out / "quality.csv").read_bytes()

    (said,) = write("tables")
    (kept,) = out.glob("quality until *.csv")
    assert kept.name in said
    assert kept.read_bytes() == before
    assert (out / "plan.txt").read_text() == "mine"
    assert (out / "quality.csv").read_text().startswith("participant,")


def test_what_version_0_2_0_exported_is_moved_aside_and_the_users_files_stay(write, out):
    heatmap = b"x_px,y_px,dwell_ms,density\n10,10,0,1\n"
    old = {"heatmap.csv": heatmap, "heatmap.png": b"1", "by-stimulus/old.csv": heatmap, "by-stimulus/old.png": b"2"}
    own = {"by-stimulus/mine.csv": b"notes", "by-stimulus/mine.png": b"3"}
    (out / "by-stimulus").mkdir(parents=True)
    for name, content in (old | own).items():
        (out / name).write_bytes(content)
    write("heatmaps")
    (subfolder,) = out.glob("until *")
    assert contents(subfolder) == old
    assert visible(out / "by-stimulus") == ["home.csv", "home.png", "mine.csv", "mine.png"]


def test_a_dataset_needs_a_folder_with_nothing_else_that_shows(write, out):
    (out / ".git").mkdir(parents=True)
    write("bids")
    (out / "README").write_text("edited")
    with pytest.raises(UserError, match="new or empty folder"):
        write("bids")


@pytest.mark.parametrize("format_name", NAMES)
def test_a_full_disk_leaves_no_folder_or_the_earlier_export_whole(write, out, room_for, format_name):
    with room_for(100), pytest.raises(OSError, match="File too large"):
        write(format_name)
    assert not out.parent.exists()

    write(format_name, "main")
    before = contents(out)
    with room_for(100), pytest.raises(OSError, match="File too large"):
        write(format_name)
    assert contents(out) == before


def test_a_failure_among_the_moves_puts_every_file_back(write, out):
    write("tables", "main")
    (out / "area_results.csv").write_text("mine")
    (out / "quality.csv").unlink()
    (out / "quality.csv").mkdir()
    before = contents(out)
    with pytest.raises(UserError, match="which a folder has"):
        write("tables")
    assert contents(out) == before


@needs_unix_signals
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_killed_export_leaves_no_dataset_and_can_be_run_again(command, studies, write, out, tmp_path, name):
    number = signal.Signals[name]
    words = "export", studies / "pilot", "--format", "bids", "--out", out
    assert command("-c", SIGNAL_WHILE_EXPORTING, int(number), *words, program="python").returncode != 0
    assert out.exists() == (number == signal.SIGKILL)
    assert not (out / "dataset_description.json").exists()
    write("bids")
    write("bids", folder=tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh")
