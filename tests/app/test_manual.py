"""Runs the commands, tables and Python that the pages for users show, as they are written there.

No camera is needed and no port is taken: a video stands in for camera 0, and any free port for 4242.
tests/test_examples.py runs the experiment script, and tests/test_install.py the installation.
"""

import shlex
import shutil
from contextlib import chdir

import pytest

import assets
from app.sources.demo import REACTION_FRAMES, DemoCamera
from app.storage.recording import read_info
from app.study.people import People
from app.study.study import Study
from calibration.layout import CALIBRATION_TARGETS
from tests.pages import DOCS, README, ROOT, code_blocks
from tests.systems import SYSTEM

pytestmark = pytest.mark.slow
FIXTURES = ROOT / "tests/fixtures"
PAGES_FOR_DEVELOPERS = {"accuracy", "architecture", "are-net", "extending", "reconstruction", "speed", "training"}
PAGES = [README, *sorted(page for page in DOCS.glob("*.md") if page.stem not in PAGES_FOR_DEVELOPERS)]
STAND_INS = {"0": "session.mp4", "4242": "0"}
FRAMES_AT_A_TARGET = 3
SESSION_FRAMES = 10


def commands_in(page):
    """The arguments of each line that gives `gaze-tracker` a command. Without one it would open the window."""
    lines = [shlex.split(line, comments=True) for block in code_blocks(page, "sh") for line in block.splitlines()]
    return [words[1:] for words in lines if len(words) > 1 and words[0] == "gaze-tracker" and words[1].isalpha()]


def as_run(arguments, folder):
    """With the stand-ins, and with any pattern expanded as a shell would."""
    words = []
    for word in arguments:
        if "*" in word:
            words += sorted(folder.glob(word))
        else:
            words.append(STAND_INS.get(word, word))
    return words


def film(camera, count):
    """The camera's next frames, in RGB."""
    return [camera.read().image[..., ::-1].copy() for _ in range(count)]


def write_targets(path, points_px):
    rows = [f"{frame},{x_px:.0f},{y_px:.0f}\n" for frame, (x_px, y_px) in enumerate(points_px)]
    path.write_text("frame,x_px,y_px\n" + "".join(rows))


def write_footage(folder, write_video):
    """Films the demo's person, as they look around and then at the nine targets."""
    camera = DemoCamera(paced=False)
    write_video(folder / "session.mp4", film(camera, SESSION_FRAMES))
    write_targets(folder / "clicks.csv", camera.gazes_px[camera.scanpath[:FRAMES_AT_A_TARGET]])
    frames = []
    for target in CALIBRATION_TARGETS:
        camera.show_target(tuple(target))
        film(camera, REACTION_FRAMES)
        frames += film(camera, FRAMES_AT_A_TARGET)
    write_video(folder / "calibration.mp4", frames)
    targets_px = CALIBRATION_TARGETS * camera.screen.size_px
    write_targets(folder / "targets.csv", targets_px.repeat(FRAMES_AT_A_TARGET, axis=0))


def write_many_videos(folder):
    """Two more participants, each with a video and a profile of their name."""
    (folder / "videos").mkdir()
    (folder / "profiles").mkdir()
    for name in ("P04", "P05"):
        shutil.copy(folder / "session.mp4", folder / f"videos/{name}.mp4")
        shutil.copy(FIXTURES / "version-1.gazeprofile", folder / f"profiles/{name}.gazeprofile")


def write_study(folder, record, picture):
    """P01 has responses, and the others saw the image that review.md draws its area on."""
    shutil.copytree(FIXTURES / "version-3", folder / "P01")
    read_info(folder / "P01").model_copy(update={"participant": "P01"}).save(folder / "P01")
    for name, group in {"P02": "young", "P03": "old"}.items():
        record(folder / name, name, shown={0: ("home.png", 960, 540, "a.png")}, pictures={"a.png": picture(0)})
        People(folder).set_cells([name], "group", group)
    [areas] = code_blocks(DOCS / "review.md", "csv")
    (folder / "areas.csv").write_text(areas)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, write_video, record, picture):
    """It has every file that the pages name, but for those that their own commands make."""
    folder = tmp_path_factory.mktemp("manual")
    write_footage(folder, write_video)
    write_many_videos(folder)
    write_study(folder / "Study", record, picture)
    shutil.copy(assets.FOLDER / "arenet.onnx", folder / "newer.onnx")
    return folder


@pytest.fixture(scope="module")
def outcomes(folder, command):
    """Runs every command in the pages' order, since later ones read what earlier ones wrote."""
    listed = [arguments for page in PAGES for arguments in commands_in(page)]
    return {shlex.join(arguments): command(*as_run(arguments, folder), cwd=folder) for arguments in listed}


def test_every_command_succeeds(outcomes):
    assert {line.split()[0] for line in outcomes} >= {"calibrate", "process", "stream", "heatmap", "report", "export"}
    failures = {line: done.stderr for line, done in outcomes.items() if done.returncode}
    if SYSTEM == "Windows":  # As integrations.md says, LSL runs there only if it is opened to the network.
        failures = {line: said for line, said in failures.items() if "no way to keep LSL" not in said}
    assert failures == {}


def test_the_example_area_is_measured(outcomes, folder):
    assert "P02,home.png,Logo," in (folder / "results/area_results.csv").read_text("utf-8")


def test_the_python_examples_read_the_exports(outcomes, folder):
    with_pandas, with_pymovements = code_blocks(DOCS / "integrations.md", "python")
    names = {"path": next((folder / "fixed-rate").glob("*P02*.csv"))}
    with chdir(folder / "dataset"):
        exec(with_pandas, names)
    exec(with_pymovements, names)
    assert names["trials"].response_time.notna().any()
    assert len(names["gaze"].events.frame) > 0


def test_the_example_design_has_no_fault(tmp_path, picture):
    [design] = code_blocks(DOCS / "designing.md", "csv")
    (tmp_path / "design.csv").write_text(design)
    (tmp_path / "stimuli").mkdir()
    for seed, name in enumerate(["smile.jpg", "frown.jpg"]):
        (tmp_path / "stimuli" / name).write_bytes(picture(seed, suffix=".jpg"))
    design = Study(tmp_path).design
    assert design.faults == {}
    assert [trial.kind for trial in design.trials] == ["text", "image", "question", "side by side", "text"]
