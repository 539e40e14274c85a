"""A study's rules.json: when a trial or a participant is too poor to count."""

from pathlib import Path

from pydantic import BaseModel, Field

from app.analysis.flags import MIN_TRACKED_SHARE
from app.storage.choices_file import read_choices
from calibration.files import write_atomic
from calibration.validation.result import FAIR_DEG

VERSION = 1
RULES_FILE = "rules.json"
NO_LIMIT_DEG = 90.0


class Rules(BaseModel, frozen=True, extra="forbid"):
    """Whatever is over one of these limits is left out of the means and the pooled pictures."""

    version: int = VERSION
    max_loss_percent: float = Field(default=100 * (1 - MIN_TRACKED_SHARE), ge=0, le=100)
    """The share of a trial's time that has no gaze."""
    max_error_deg: float = Field(default=FAIR_DEG, gt=0, le=NO_LIMIT_DEG)
    """A recording's accuracy."""
    max_lost_trials_percent: float = Field(default=50.0, ge=0, le=100)
    """The share of a participant's trials that are over the limit on loss."""

    def save(self, study: Path) -> None:
        """Write them into a study's folder."""
        write_atomic(study / RULES_FILE, self.model_dump_json(indent=1).encode())


def read_rules(study: Path) -> Rules:
    """A folder that has none saved has the defaults. Raises `UserError` if its file is damaged or too new."""
    return read_choices(study / RULES_FILE, Rules, VERSION)
