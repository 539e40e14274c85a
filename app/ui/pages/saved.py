"""The end of step 3: the heatmap of the recording just saved."""

from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit

from app.live.events import RecordingSaved
from app.ui.theme import Page, button, label, say
from app.ui.widgets.heatmap_view import HeatmapView

WELL_TRACKED = 0.8
"""With gaze in a smaller share of the frames, the summary is amber."""


class SavedPage(Page):
    """Leads on to another recording, to Review, or to the recording's folder."""

    record_again = Signal()
    next_participant = Signal()
    review_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.folder = Path()
        self._is_study = False
        self.view = HeatmapView()
        self.summary = label(role="banner")
        self.losses = label()
        self._folder_text = QLineEdit(readOnly=True)
        self._folder_text.setAccessibleName("The recording's folder")
        self.review = button("R&eview")
        self.again = button("")
        self.open = button("&Open the folder")
        self.arrange(
            self.view,
            label("Recording saved", "title"),
            self.summary,
            self.losses,
            self._folder_text,
            label("It holds gaze.csv, with a row for every frame, its fixations, blinks and events, and this heatmap."),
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
        self.view.show_heatmap(summary.heatmap)
        text = f"{summary.seconds:.1f} seconds, with gaze in {summary.tracked:.0%} of the frames."
        if saved.validation_after:
            text += f" Accuracy afterwards: {saved.validation_after.describe_accuracy()}."
        say(self.summary, text, "good" if summary.tracked >= WELL_TRACKED else "fair")
        self.losses.setText("\n".join(summary.losses))
        self.losses.setVisible(bool(summary.losses))
        self._folder_text.setText(str(summary.folder))
        self.again.setText("&Next participant" if self._is_study else "&Record again")
        self.again.setDefault(self._is_study)
        self.open.setDefault(not self._is_study)

    def _review(self) -> None:
        """A participant's recording is reviewed with the rest of their study."""
        self.review_chosen.emit(self.folder.parent if self._is_study else self.folder)

    def _go_on(self) -> None:
        if self._is_study:
            self.next_participant.emit()
        else:
            self.record_again.emit()
