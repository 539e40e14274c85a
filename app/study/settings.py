"""A study's study.json: its format version, and the choices that hold for all of its trials."""

from pathlib import Path

from pydantic import BaseModel, Field

from app.storage.choices_file import read_choices
from calibration.files import write_atomic

VERSION = 1
SETTINGS_FILE = "study.json"
MAX_SECONDS = 24 * 3600


class Settings(BaseModel, frozen=True, extra="forbid"):
    """The content of study.json. A misspelt setting is refused, since it would otherwise have no effect."""

    version: int = VERSION
    image_seconds: float = Field(default=5.0, ge=0, le=MAX_SECONDS)
    """For an image with no seconds and no keys of its own. With 0 it waits for a key."""
    shuffled: bool = False
    """Whether the trials that have no block are shuffled too."""
    checks_between: bool = True
    """Whether a quick check comes before a stimulus, when the head has moved or the accuracy has fallen."""
    learns_from_clicks: bool = False
    keeps_eye_data: bool = False

    def save(self, folder: Path) -> None:
        """Write them into a study's folder, which is made if need be."""
        folder.mkdir(parents=True, exist_ok=True)
        write_atomic(folder / SETTINGS_FILE, self.model_dump_json(indent=1).encode())


def is_study(folder: Path) -> bool:
    """Whether a study has been saved in a folder."""
    return (folder / SETTINGS_FILE).is_file()


def read_settings(folder: Path) -> Settings:
    """A folder with none saved, such as one of older recordings, has the defaults. Raises `UserError` for bad ones."""
    return read_choices(folder / SETTINGS_FILE, Settings, VERSION)
