"""The Review page's ways to save what it shows."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QMenu, QPushButton

from app.export.formats import FORMATS, Format
from app.export.options import ExportOptions
from app.ui.review.chart_view import picture_of_charts
from app.ui.review.picture_tab import PictureTab
from app.ui.review.saver import Saver

if TYPE_CHECKING:
    from app.analysis.replay import Replay
    from app.ui.review.model import ReviewModel
    from app.ui.review.sheets import Sheet
    from app.ui.review.stills import Moment


class SaveMenus:
    """Fills the menus of the Export button and of the picture's Save button, and carries out their entries."""

    def __init__(
        self, saver: Saver, export: QPushButton, picture: PictureTab, model: Callable[[], ReviewModel]
    ) -> None:
        self._saver = saver
        self._picture = picture
        self._model = model
        formats = QMenu(export)
        for export_format in FORMATS:
            formats.addAction(export_format.menu_text, partial(self._export, export_format))
        export.setMenu(formats)

        menu = picture.save.menu()
        menu.addAction("The picture, with its areas and key…", self._save_labelled)
        menu.addAction("The picture alone…", self._save_plain)
        menu.addAction("The heatmap alone, transparent…", self._save_transparent)
        menu.addAction("The replay, as a video…", self._save_video)

    def save_charts(self, make_sheet: Callable[[], Sheet]) -> None:
        """Save a tab's charts as one picture."""
        self._saver.save_picture("chart", lambda: picture_of_charts(make_sheet().charts))

    def _export(self, export_format: Format) -> None:
        """Videos show what the picture does, but each stimulus has the time window that suits it."""
        style = self._picture.chosen_style
        options = ExportOptions(overlay=style.overlay, opacity=style.opacity)
        self._saver.export(self._model().results, export_format, options)

    def _save_labelled(self) -> None:
        from app.ui.review.stills import labelled_picture  # Too slow to import as the window opens.

        self._save_still(labelled_picture)

    def _save_plain(self) -> None:
        from app.ui.review.stills import plain_picture

        self._save_still(plain_picture)

    def _save_transparent(self) -> None:
        from app.ui.review.stills import transparent_picture

        self._save_still(transparent_picture)

    def _save_still(self, draw: Callable[[Moment], QImage]) -> None:
        from app.ui.review.stills import Moment

        picture = self._picture
        moment = Moment(self._own_replay(), picture.player.time_ms, picture.chosen_style, self._model().shown_areas())
        self._saver.save_picture(self._suggest_name(), partial(draw, moment))

    def _save_video(self) -> None:
        style = self._picture.chosen_style
        options = ExportOptions(overlay=style.overlay, window_ms=style.window_ms or None, opacity=style.opacity)
        self._saver.save_video(self._suggest_name(), self._own_replay(), options)

    def _own_replay(self) -> Replay:
        """The window goes on drawing from its backdrop meanwhile."""
        replay = self._model().replay
        assert replay, "The menu is disabled until a stimulus is shown."
        return replay._replace(backdrop=replay.backdrop.for_another_thread())

    def _suggest_name(self) -> str:
        from app.export.file_names import name_files

        (name,) = name_files([self._own_replay().stimulus]).values()
        return f"{name} {self._picture.chosen_style.overlay}"
