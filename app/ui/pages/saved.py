"""The end of step 3: the heatmap of the recording just saved."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices, QImage

from app.live.events import RecordingSaved
from app.ui.theme import Page, button, card, label, say, scrolling
from app.ui.widgets.folders import PathLabel, short_path
from app.ui.widgets.heatmap_view import HeatLegend, HeatmapView

if TYPE_CHECKING:
    from app.analysis.summary import PicturedHeatmap

WELL_TRACKED = 0.8
"""With gaze in a smaller share of the frames, the summary is amber."""
HOW_TO_GET_A_PICTURE = (
    "No picture was kept, so the heatmap is on a blank screen. To get one under it, record over an image or a video, "
    "or tick “Keep pictures of the screen”."
)
CONTENTS = "It holds gaze.csv, with a row for every frame, the fixations, blinks and events, and this heatmap."


class SavedPage(Page):
    """Leads on to another recording, to Review, or to the recording's folder."""

    record_again = Signal()
    next_participant = Signal()
    review_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.folder = Path()
        self._is_study = False
        self.view = HeatmapView("Heatmap")
        self.summary = label(role="banner")
        self.losses = label()
        self.about_picture = label()
        self._folder_name = label(role="heading")
        self._folder_name.setContentsMargins(0, 8, 0, 0)
        self._parent_folder = PathLabel()
        self.review = button("R&eview")
        self.again = button("")
        self.open = button("&Open the folder")
        self.arrange(
            card(scrolling(self.view), HeatLegend()),
            label("Recording saved", "title"),
            self.summary,
            self.losses,
            self.about_picture,
            self._folder_name,
            self._parent_folder,
            label(CONTENTS),
            None,
            self.review,
            self.again,
            self.open,
        )
        self.review.clicked.connect(self._review)
        self.again.clicked.connect(self._go_on)
        self.open.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self.folder)))

    def show_recording(self, saved: RecordingSaved) -> None:
        """Show a recording, with the next step that suits its plan."""
        summary = saved.summary
        self.folder = summary.folder
        self._is_study = saved.plan.is_study
        self._show_overlay(summary.overlay)
        text = f"{summary.seconds:.1f} seconds, with gaze in {summary.tracked:.0%} of the frames."
        if saved.validation_after:
            text += f" Accuracy afterwards: {saved.validation_after.describe_accuracy()}."
        say(self.summary, text, "good" if summary.tracked >= WELL_TRACKED else "fair")
        self.losses.setText("\n".join(summary.losses))
        self.losses.setVisible(bool(summary.losses))
        self._folder_name.setText(summary.folder.name)
        self._parent_folder.show_path(summary.folder, f"in {short_path(summary.folder.parent)}")
        self.again.setText("&Next participant" if self._is_study else "&Record again")
        self.again.setDefault(self._is_study)
        self.open.setDefault(not self._is_study)

    def _show_overlay(self, overlay: PicturedHeatmap) -> None:
        self.view.show_heat(overlay.heatmap)
        stimulus = overlay.stimulus
        if stimulus is None:
            self.view.show_screen()
            self.about_picture.setText("This is the whole screen." if self._is_study else HOW_TO_GET_A_PICTURE)
            return
        self.view.show_picture(QImage(str(stimulus.picture)), stimulus.is_tall)
        text = f"The heatmap is over “{stimulus.name}”."
        if overlay.picture_count > 1:
            text += f" Of {overlay.picture_count:,} pictures it was looked at longest, and Review has the rest."
        self.about_picture.setText(text)

    def _review(self) -> None:
        """A participant's recording is reviewed with the rest of their study."""
        self.review_chosen.emit(self.folder.parent if self._is_study else self.folder)

    def _go_on(self) -> None:
        if self._is_study:
            self.next_participant.emit()
        else:
            self.record_again.emit()
