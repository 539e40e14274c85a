"""What `./run` and `run.cmd` say when they cannot install. Each runs in a folder of its own, and installs nothing."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.systems import not_on

ROOT = Path(__file__).parent.parent
only_on_windows = not_on("X11", "Wayland", "macOS", reason="run.cmd is for Windows")


@pytest.fixture
def folder(tmp_path):
    """It is named as a second download would be, with characters that mean something to a shell."""
    made = tmp_path / "Zoë & co (1)"
    made.mkdir()
    for name in ("run", "run.cmd", ".python-version", "pyproject.toml"):
        shutil.copy(ROOT / name, made)
    return made


@not_on("Windows", reason="./run is for Linux and macOS")
@pytest.mark.parametrize(
    ("answers", "advice"),
    [
        ({"uname": "Darwin x86_64", "sysctl": ""}, "Intel processor"),
        ({"uname": "Darwin x86_64", "sysctl": "1"}, "Rosetta"),
        ({"uname": "Darwin arm64", "sw_vers": "14.7.1"}, "macOS 15 or later"),
        ({"uname": "Linux aarch64"}, "on Linux aarch64"),
        ({"uname": "MINGW64_NT-10.0-26100 x86_64"}, "Use run.cmd"),
    ],
)
def test_a_computer_with_no_wheels_is_told_why_at_once(folder, tmp_path, answers, advice):
    for program, answer in answers.items():
        (tmp_path / program).write_text(f"#!/bin/sh\necho {answer}\n")
        (tmp_path / program).chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run([folder / "run"], env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and advice in done.stderr
    assert not (folder / ".venv").exists()


def double_click(folder):
    """Runs run.cmd on a computer that has neither Python nor uv, and presses a key at the end."""
    bare = os.environ | {"PATH": str(Path(os.environ["COMSPEC"]).parent)}
    words = os.environ["COMSPEC"], "/c", ".\\run.cmd"
    return subprocess.run(words, cwd=folder, env=bare, input="\n", capture_output=True, text=True)


@only_on_windows
def test_with_no_python_the_window_stays_open_and_says_how_to_get_uv(folder):
    done = double_click(folder)
    assert done.returncode == 1 and "winget install --id astral-sh.uv" in done.stderr
    assert done.stdout.strip()  # Windows asks for a key, in the user's language.


@only_on_windows
def test_a_double_click_inside_the_zip_file_is_explained(folder):
    (folder / "pyproject.toml").unlink()
    done = double_click(folder)
    assert done.returncode == 1 and "Extract All" in done.stderr
