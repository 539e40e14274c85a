"""Instructions and questions, in any script."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextCharFormat, QTextCursor, QTextDocument, QTextLayout, QTextOption

from app.study.design import Trial
from app.ui.screen.surface import INK, Surface
from app.ui.screen.views.view import View

USUAL_TYPE_SHARE = 1 / 30
"""The size of the type, as a share of the screen's height. It shrinks until the text fits."""
MIN_TYPE_PX = 8
MARGIN_SHARE = 0.15
"""Beside the text, as a share of the screen's width."""
GAP = 12
CHOICE_COLOUR = QColor("#f2f2f2")
CORNER_RADIUS = 8


class TextView(View):
    """Text in the middle of the stage, with a smaller `hint` at its foot."""

    def __init__(self, stage: Surface, text: str, hint: str = "") -> None:
        self._stage = stage
        self._text = text
        self._hint = hint

    def draw(self, painter: QPainter) -> None:
        _write(painter, self._text, _band(self._stage, 0.08, 0.86), self._stage)
        _write(painter, self._hint, _band(self._stage, 0.88, 0.95), self._stage)


class QuestionView(View):
    """A question over its choices or its scale. A click answers it, and so does the key of an answer's number."""

    shows_pointer = True

    def __init__(self, stage: Surface, trial: Trial) -> None:
        self._stage = stage
        self._trial = trial
        self._answers = [str(point + 1) for point in range(trial.scale)] if trial.scale else list(trial.choices)

    def boxes(self) -> dict[str, QRectF]:
        """Where each answer is on the stage: a scale's in a row, and choices one under another."""
        count = len(self._answers)
        if self._trial.scale:
            row = _band(self._stage, 0.52, 0.62)
            first = QRectF(row.left(), row.top(), row.width() / count, row.height())
            step = QPointF(first.width(), 0)
        else:
            column = _band(self._stage, 0.42, 0.94)
            height = min(column.height() / count, self._stage.height() / 11)
            first = QRectF(column.center().x() - column.width() / 3, column.top(), column.width() * 2 / 3, height)
            step = QPointF(0, height)
        first.adjust(GAP / 2, GAP / 2, -GAP / 2, -GAP / 2)
        return {answer: first.translated(step * index) for index, answer in enumerate(self._answers)}

    def draw(self, painter: QPainter) -> None:
        _write(painter, self._trial.text, _band(self._stage, 0.08, 0.4), self._stage)
        boxes = self.boxes()
        for answer, box in boxes.items():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(CHOICE_COLOUR)
            painter.drawRoundedRect(box, CORNER_RADIUS, CORNER_RADIUS)
            _write(painter, answer, box, self._stage)
        if self._trial.scale and self._trial.choices:
            self._label_scale(painter, list(boxes.values()))

    def answer_for_key(self, key: str) -> str:
        return {str(number): answer for number, answer in enumerate(self._answers, start=1)}.get(key, "")

    def answer_at(self, point: QPointF) -> str:
        return next((answer for answer, box in self.boxes().items() if box.contains(point)), "")

    def _label_scale(self, painter: QPainter, points: list[QRectF]) -> None:
        labels = self._trial.choices
        every = (len(points) - 1) // (len(labels) - 1)
        width = min(every * (points[0].width() + GAP), 2 * MARGIN_SHARE * self._stage.width()) - GAP
        for text, point in zip(labels, points[::every], strict=True):
            place = QRectF(point.center().x() - width / 2, point.bottom() + GAP, width, point.height())
            _write(painter, text, place, self._stage)


def find_missing_letter(text: str) -> str:
    """The first letter that no font on this computer has, if there is one. It would be shown as a box."""
    for letter in dict.fromkeys(text):
        if letter.isascii() or not letter.isalnum():
            continue
        layout = QTextLayout(letter, QFont())
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        if any(0 in run.glyphIndexes() for run in layout.glyphRuns()):
            return letter
    return ""


def _band(stage: Surface, top_share: float, bottom_share: float) -> QRectF:
    return QRectF(stage.to_widget((MARGIN_SHARE, top_share)), stage.to_widget((1 - MARGIN_SHARE, bottom_share)))


def _write(painter: QPainter, text: str, area: QRectF, stage: Surface) -> None:
    """Centre text in an area, in the largest type that fits. In a document, each paragraph has its own direction."""
    if not text:
        return
    document = QTextDocument()
    document.setDocumentMargin(0)
    option = QTextOption(Qt.AlignmentFlag.AlignHCenter)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTextDirection(Qt.LayoutDirection.LayoutDirectionAuto)
    document.setDefaultTextOption(option)
    document.setPlainText(text)
    document.setTextWidth(area.width())
    font = stage.font()
    size_px = max(round(stage.height() * USUAL_TYPE_SHARE), MIN_TYPE_PX)
    while True:
        font.setPixelSize(size_px)
        document.setDefaultFont(font)
        if size_px <= MIN_TYPE_PX or document.size().height() <= area.height():
            break
        size_px = size_px * 9 // 10

    in_ink = QTextCharFormat()
    in_ink.setForeground(QColor(INK))
    whole = QTextCursor(document)
    whole.select(QTextCursor.SelectionType.Document)
    whole.mergeCharFormat(in_ink)
    painter.save()
    painter.translate(area.left(), area.center().y() - document.size().height() / 2)
    document.drawContents(painter)
    painter.restore()
