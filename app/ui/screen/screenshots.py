"""Pictures of a monitor, kept only when it has changed."""

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage

THUMBNAIL_SIZE = QSize(64, 36)
CHANGED_LEVELS = 8
CHANGED_SHARE = 0.05
"""A new screenshot is kept once this share of the thumbnail has changed by more than `CHANGED_LEVELS` of grey."""
JPEG_QUALITY = 85


class Screenshots:
    """Compares each picture of a monitor with the last one that was kept."""

    def __init__(self) -> None:
        self._kept_thumbnail = b""

    def encode_if_changed(self, picture: QImage) -> bytes | None:
        """The picture as a JPEG, or None if the monitor looks as it did."""
        thumbnail = _thumbnail(picture)
        if self._kept_thumbnail and _changed_share(thumbnail, self._kept_thumbnail) < CHANGED_SHARE:
            return None
        self._kept_thumbnail = thumbnail
        packed = QBuffer()
        picture.save(packed, "JPG", JPEG_QUALITY)  # type: ignore[call-overload]
        return bytes(packed.data().data())


def _thumbnail(picture: QImage) -> bytes:
    small = picture.scaled(THUMBNAIL_SIZE, mode=Qt.TransformationMode.SmoothTransformation)
    grey = small.convertToFormat(QImage.Format.Format_Grayscale8)
    return bytes(grey.constBits())


def _changed_share(new: bytes, old: bytes) -> float:
    changed = sum(abs(first - second) > CHANGED_LEVELS for first, second in zip(new, old, strict=True))
    return changed / len(new)
