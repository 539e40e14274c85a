import shutil
import subprocess
import sys
import time

import pytest

from icons import write_icon
from layout import HERE


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gio"), reason="it needs GLib's gio, on Linux")
def test_the_menu_entry_starts_the_program_in_an_awkward_folder(tmp_path, home):
    folder = shutil.copytree(HERE / "linux", tmp_path / 'Ann’s "lab" $HOME `id` \\')
    write_icon(folder / "gaze-tracker.png")
    started = tmp_path / "started"
    (folder / "gaze-tracker").write_text(f"#!/bin/sh\ntouch '{started}'\n")
    (folder / "gaze-tracker").chmod(0o755)
    subprocess.run([folder / "add-to-menu"], check=True)
    subprocess.run(["gio", "launch", home / ".local/share/applications/gaze-tracker.desktop"], check=True)
    for _ in range(100):
        if not started.exists():
            time.sleep(0.1)
    assert started.exists()
    assert (home / ".local/share/icons/hicolor/256x256/apps/gaze-tracker.png").exists()
