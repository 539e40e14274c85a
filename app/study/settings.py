"""A study's study.json: its format version, and the choices that hold for all of its trials."""

from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from calibration.files import check_version, write_atomic
from models.errors import UserError

VERSION = 1
SETTINGS_FILE = "study.json"
MAX_BYTES = 1 << 20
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
    if not is_study(folder):
        return Settings()
    path = folder / SETTINGS_FILE
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"The file {path} is larger than the limit of 1 MiB.")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    try:
        check_version(text, VERSION, path)
        return Settings.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{name}: " for name in first["loc"])
        raise UserError(f"The file {path} cannot be read ({where}{first['msg']}).") from error
