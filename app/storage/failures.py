"""Where in the code something failed, in words that hold nothing of the user's. Importing this loads nothing slow.

A description is put together from what is known to be safe: the names of types and functions in our own code and our
libraries', line numbers, and the system's error codes. An error's message and the paths of files are never read.
"""

import errno
import sys
from collections import deque
from contextlib import suppress
from traceback import walk_tb
from types import FrameType
from typing import TypeIs

from app.storage import paths
from calibration.files import write_atomic
from models.errors import UserError, explain

OWN_PACKAGES = {"app", "assets", "calibration", "models"}
LIBRARIES = {
    *("av", "cv2", "cv2_enumerate_cameras", "jinja2", "mediapipe", "numpy", "onnx", "onnxruntime", "openpyxl", "PIL"),
    *("pydantic", "pydantic_core", "pylsl", "pynput", "pypdfium2", "pyqtgraph", "PySide6", "rich", "scipy", "shapely"),
    *("sounddevice", "typer", "wakepy"),
}
OTHER_CODE = "(other code)"
MAX_FRAMES = 25
MAX_CAUSES = 4
MAX_RECENT = 3
MAX_FILE_CHARACTERS = 20_000

_recent: deque[str] = deque(maxlen=MAX_RECENT)


def note_failure(error: BaseException) -> None:
    """Keep an error's description for a report. That of an unexpected one is also saved, to outlast the program."""
    description = describe_failure(error)
    if description in list(_recent):
        return
    _recent.append(description)
    if not is_expected(error):
        with suppress(OSError):
            path = paths.last_fault_file()
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(path, description.encode())


def recent_failures() -> list[str]:
    """The descriptions that were noted last since the program started, the newest first."""
    return list(_recent)[::-1]


def last_saved_fault() -> str:
    """The description of the last unexpected error at any start. It is empty if there has been none."""
    try:
        with paths.last_fault_file().open(encoding="utf-8", errors="replace") as file:
            return file.read(MAX_FILE_CHARACTERS)
    except OSError:
        return ""


def describe_failure(error: BaseException) -> str:
    """An error's type and the calls that led to it, the innermost last. The errors that caused it follow."""
    lines: list[str] = []
    cause: BaseException | None = error
    for _ in range(MAX_CAUSES):
        if cause is None:
            break
        lines.append(f"after {_describe_type(cause)}" if lines else _describe_type(cause))
        calls = list(walk_tb(cause.__traceback__))[-MAX_FRAMES:]
        lines += [f"  {_describe_call(frame, line)}" for frame, line in calls]
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)


def is_expected(error: BaseException) -> TypeIs[UserError | OSError]:
    """Whether it is of a kind that the user can put right, and not a fault of ours."""
    return isinstance(error, UserError | OSError)


def explain_failure(error: BaseException) -> str:
    """What the user reads of any error. It may name their files, so it goes into no report."""
    if is_expected(error):
        return explain(error)
    return f"Gaze Tracker met a fault of its own: {error!r}."


def _describe_type(error: BaseException) -> str:
    kind = next(kind for kind in type(error).__mro__ if _is_known(kind.__module__))
    name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
    if isinstance(error, OSError) and isinstance(error.errno, int) and error.errno in errno.errorcode:
        return f"{name} ({errno.errorcode[error.errno]})"
    return name


def _describe_call(frame: FrameType, line: int) -> str:
    """The file is named after its module, since its real path has the user's folders in it."""
    module = frame.f_globals.get("__name__")
    if not isinstance(module, str) or not _is_known(module):
        return OTHER_CODE
    ending = "/__init__.py" if "__path__" in frame.f_globals else ".py"
    return f"{module.replace('.', '/')}{ending}:{line} in {frame.f_code.co_qualname}"


def _is_known(module: str) -> bool:
    package, _, _ = module.partition(".")
    return package in OWN_PACKAGES or package in LIBRARIES or package in sys.stdlib_module_names
