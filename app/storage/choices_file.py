"""Reads the small JSON files that hold a study's choices, which users may also edit by hand."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from calibration.files import check_version
from models.errors import UserError

MAX_BYTES = 1 << 20


def read_choices[Choices: BaseModel](path: Path, kind: type[Choices], newest_version: int) -> Choices:
    """With no file, they are the defaults. Raises `UserError` if it is damaged or too new, naming any bad field."""
    if not path.is_file():
        return kind()
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"The file {path} is larger than the limit of 1 MiB.")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    try:
        check_version(text, newest_version, path)
        return kind.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{name}: " for name in first["loc"])
        raise UserError(f"The file {path} cannot be read ({where}{first['msg']}).") from error
