"""What the bundle's programs run: `gaze-tracker`, once the process has been made like an ordinary Python's."""

import multiprocessing
import os
import sys


def restore_environment() -> None:
    """Undo PyInstaller's variables, or the file manager and browser that we start would load the bundle's libraries.

    This process has no more need of them. Our own worker processes set them up afresh.
    """
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if "LD_LIBRARY_PATH_ORIG" in os.environ:
            os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")


def run() -> None:
    """Run the command line, or the worker that `multiprocessing` started this program to be."""
    restore_environment()
    multiprocessing.freeze_support()
    from app.cli.main import main

    main()


if __name__ == "__main__":
    run()
