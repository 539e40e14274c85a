"""Builds Gaze Tracker as a folder that needs no Python, for the system that this runs on. See docs/bundle.md."""

import os
import shutil
import sys

import PyInstaller.__main__

from layout import BUNDLE, DIST, HERE, ROOT, WORK, BuildError


def main() -> None:
    """Build the bundle afresh, and leave none if any step or check fails."""
    if sys.platform not in ("linux", "win32"):
        sys.exit("The bundle can be built for Linux and Windows only.")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # PyInstaller imports packages to see what they hold.
    sys.path.insert(0, str(ROOT))
    if sys.platform == "win32":  # Conda's Python keeps its libraries here, and PyInstaller looks along the PATH.
        os.environ["PATH"] = os.path.join(sys.base_prefix, "Library", "bin") + os.pathsep + os.environ["PATH"]
    options = ["--noconfirm", "--clean", "--log-level=ERROR", f"--workpath={WORK}", f"--distpath={DIST}"]
    print("Building the bundle, which takes a few minutes.")
    try:
        PyInstaller.__main__.run([*options, str(HERE / "app.spec")])
    except BuildError as error:
        shutil.rmtree(BUNDLE, ignore_errors=True)
        sys.exit(str(error))
    size_mb = sum(path.lstat().st_size for path in BUNDLE.rglob("*")) / 1e6
    print(f"Built {BUNDLE} ({size_mb:.0f} MB). Its Read me.txt says how it may be passed on.")


if __name__ == "__main__":
    main()
