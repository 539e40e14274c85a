"""The controls for a study's settings, which are saved as they are changed."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QSizePolicy, QWidget

from app.ui.study.current import CurrentStudy
from app.ui.theme import MAX_LENGTH_S
from app.ui.widgets.consent import clicks_box, eye_data_box
from app.ui.widgets.numbers import name_zero

SHUFFLE = "S&huffle for each participant"


class StudyOptions(QWidget):
    """A control for each of the fields of `Settings`."""

    def __init__(self, current: CurrentStudy) -> None:
        super().__init__()
        self._current = current
        self.seconds = QDoubleSpinBox(suffix=" s", decimals=2, maximum=MAX_LENGTH_S)
        self.seconds.setKeyboardTracking(False)
        name_zero(self.seconds, "Until a key")
        self.seconds.setToolTip("For images that have no seconds and no keys of their own.")
        self.shuffled = QCheckBox(SHUFFLE)
        self.shuffled.setToolTip("Text stays in place, and a question stays after its stimulus.")
        self.checks_between = QCheckBox("&Check again if they move")
        self.checks_between.setToolTip("Five dots before a stimulus, if the head has moved or the accuracy has fallen.")
        self.clicks = clicks_box("&Learn from their clicks on the desktop")
        self.keep_eyes = eye_data_box()
        self._boxes = {
            "shuffled": self.shuffled,
            "checks_between": self.checks_between,
            "learns_from_clicks": self.clicks,
            "keeps_eye_data": self.keep_eyes,
        }

        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("&Each image for", self.seconds)
        self.label_width = form.labelForField(self.seconds).sizeHint().width()
        """For lining a field above these up with theirs."""
        for box in self._boxes.values():
            form.addRow(box)
            box.toggled.connect(self._save)
        self.seconds.valueChanged.connect(self._save)
        current.changed.connect(self._show)

    def _show(self) -> None:
        study = self._current.study
        if study is None:
            return
        with QSignalBlocker(self.seconds):
            self.seconds.setValue(study.settings.image_seconds)
        for name, box in self._boxes.items():
            with QSignalBlocker(box):
                box.setChecked(getattr(study.settings, name))
        has_blocks = any(trial.block for trial in study.design.trials)
        self.shuffled.setText("S&huffle trials with no block too" if has_blocks else SHUFFLE)

    def _save(self) -> None:
        chosen = {name: box.isChecked() for name, box in self._boxes.items()} | {"image_seconds": self.seconds.value()}
        self._current.change(lambda study: study.save_settings(study.settings.model_copy(update=chosen)))
