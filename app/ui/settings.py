"""What the window remembers from one start to the next. Whatever a damaged file holds in its place is passed over."""

from PySide6.QtCore import QObject, QSettings

from app.storage import paths


class Settings(QSettings):
    """The user's settings file. Values are written with `setValue`, and read with `text` or `texts`."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(str(paths.settings_file()), QSettings.Format.IniFormat, parent)

    def text(self, key: str, usual: str = "") -> str:
        """The text under a key, or `usual` if there is none."""
        stored = self.value(key)
        return str(stored) if _is_text(stored) else usual

    def texts(self, key: str) -> list[str]:
        """The list under a key. Qt reads a list of one back as a plain text."""
        stored = self.value(key)
        return [item for item in (stored if isinstance(stored, list) else [stored]) if _is_text(item)]


def _is_text(value: object) -> bool:
    """No name or path is empty, or holds a null character."""
    return isinstance(value, str) and value != "" and "\0" not in value
