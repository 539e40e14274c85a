"""The end of step 3: the heatmap of the recording just saved."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit

from app.live import events
from app.ui.theme import Page, button, label, say
from app.ui.widgets.pictures import HeatmapView

WELL_TRACKED = 0.8
PICTURE_PX = 1280


class SavedPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.folder, self.in_study = Path(), False
        self.view, self.summary = HeatmapView(), label(role="banner")
        self._where = QLineEdit(readOnly=True)
        self._where.setAccessibleName("The recording's folder")
        self.again, self.review, self.open = button(""), button("R&eview"), button("&Open the folder")
        files = label(
            "It holds gaze.csv, with a row for every frame, its fixations, blinks and events, and this heatmap."
        )
        self.arrange(
            self.view,
            label("Recording saved", "title"),
            self.summary,
            self._where,
            files,
            None,
            self.review,
            self.again,
            self.open,
        )
        self.open.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self.folder)))

    @property
    def reviewed(self) -> Path:
        return self.folder.parent if self.in_study else self.folder

    def show_recording(self, saved: events.RecordingSaved, in_study: bool) -> None:
        import numpy as np

        from app.analysis.heatmap import colour

        self.folder, size_px = saved.folder, saved.heatmap.size_px
        picture = colour(saved.heatmap.density, *np.ceil(size_px * PICTURE_PX / size_px.max()).astype(int))
        self.view.show_heatmap(picture, colour(np.linspace(0, 1, 256)[None], 256, 1))
        summary = f"{saved.seconds:.1f} seconds, with gaze in {saved.tracked:.0%} of the frames."
        if saved.validation_after:
            summary += f" Accuracy afterwards: {saved.validation_after.describe_accuracy()}."
        self.in_study = in_study
        self.again.setText("&Next participant" if in_study else "&Record again")
        self.again.setDefault(in_study)
        self.open.setDefault(not in_study)
        say(self.summary, summary, "good" if saved.tracked >= WELL_TRACKED else "fair")
        self._where.setText(str(saved.folder))
