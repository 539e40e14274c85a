"""Which view each slide gets."""

from collections.abc import Callable

from app.storage.event_log import LoggedEvent
from app.study.kinds import CLICK, Keep, Kind
from app.study.run import Turn
from app.study.slideshow import Part, Slide, onset_of
from app.ui.screen.views.desktop import DesktopView
from app.ui.screen.views.page import PageView
from app.ui.screen.views.picture import PictureView
from app.ui.screen.views.text import QuestionView, TextView
from app.ui.screen.views.view import CrossView, Setting, View

START_HINT = "Press any key to start."
KEPT_HINT = "The screen will be recorded. When you have finished, move the pointer to the middle of its top edge."


def make_view(slide: Slide, setting: Setting) -> View:
    """A new view. For a stimulus this takes a moment, since its picture is loaded."""
    if slide.turn is None:
        return View()
    trial = slide.turn.trial
    match slide.part, trial.kind:
        case Part.CROSS, _:
            return CrossView(setting.stage)
        case Part.BRIEFING, _:
            hint = START_HINT if trial.keep is Keep.NOTHING else f"{KEPT_HINT} {START_HINT}"
            return TextView(setting.stage, trial.text, hint)
        case _, Kind.TEXT:
            return TextView(setting.stage, trial.text)
        case _, Kind.QUESTION:
            return QuestionView(setting.stage, trial)
        case _, Kind.DESKTOP:
            return DesktopView(setting, slide.turn)
    view = _stimulus_view_for(trial.kind)(setting, slide.turn, onset_of(slide.turn, setting.screen, time_ms=0))
    view.shows_pointer |= CLICK in trial.keys
    return view


def _stimulus_view_for(kind: Kind) -> Callable[[Setting, Turn, LoggedEvent], View]:
    if kind is Kind.VIDEO:
        from app.ui.screen.views.video import VideoView  # FFmpeg is loaded only for a study that needs it.

        return VideoView
    return PageView if kind is Kind.TALL_PAGE else PictureView
