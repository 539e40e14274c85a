"""How the program ends when something has failed, whether or not there is a terminal to say so in."""

import os
import sys
from typing import NoReturn

from app.cli import signals
from app.cli.display import has_display, window_problem
from app.live.problem_report import PROMISE, Equipment, problem_report
from app.storage.failures import explain_failure, is_expected, note_failure


def exit_with(error: Exception) -> NoReturn:
    """End with one sentence or, after an unexpected error, with a report to copy as well."""
    note_failure(error)
    message = explain_failure(error)
    if _was_double_clicked() and has_display() and not window_problem():
        from app.ui.launch import show_last_words

        show_last_words(message)
    if is_expected(error):
        sys.exit(message)
    if os.environ.get("GAZE_TRACKER_VERBOSE"):
        raise error
    sys.exit(f"{message}\n\nPlease send us the report below. {PROMISE}\n\n{problem_report(Equipment())}")


def _was_double_clicked() -> bool:
    """If so, nobody reads standard error. Windows gives such a program none, and other systems send it to a log."""
    has_subcommand = len(sys.argv) > 1 and not sys.argv[1].startswith("-")
    if has_subcommand or signals.is_asked_to_stop():
        return False
    return sys.stderr is None or (getattr(sys, "frozen", False) and not sys.stderr.isatty())
