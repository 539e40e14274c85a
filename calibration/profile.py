"""A saved calibration. It holds the evidence, not the fit, so it outlives changes to the weights and the method."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from calibration.learning.look import KnownLook, last_sitting_of
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.errors import UserError
from models.geometry import same_aspect_ratio


@dataclass(frozen=True, eq=False)
class Profile:
    """One person's calibration for one camera and screen, and how good it was."""

    screen: Screen
    camera: str
    """The camera's name. It is empty for a profile that was made from files."""
    validation: Validation
    samples: list[CalibrationSample]
    created: datetime = field(default_factory=lambda: datetime.now().astimezone())
    looks: list[KnownLook] = field(default_factory=list)
    """What has been learned from since the targets, oldest first."""

    @property
    def last_sitting(self) -> int:
        """The latest sitting that has been learned from. The calibration's own is 0."""
        return last_sitting_of(self.looks)

    def without_last_sitting(self) -> Profile:
        """The profile as it was before that sitting. Raises `UserError` if there has been none."""
        last = self.last_sitting
        if last == 0:
            raise UserError("This profile has learned nothing since it was made.")
        return replace(self, looks=[look for look in self.looks if look.sitting < last])

    @property
    def frame_size(self) -> tuple[int, int]:
        """The width and height of the calibration's frames."""
        return self.samples[0].face.frame_size

    def check_screen(self, screen: Screen) -> None:
        """Raise `UserError` if `screen` has another resolution than the profile's, or another name."""
        own = self.screen
        if own.resolution != screen.resolution or _are_different_names(own.name, screen.name):
            made_for = f"{own.name} {own.resolution}".strip()
            asked_for = f"{screen.name} {screen.resolution}".strip()
            raise UserError(
                f"This profile was made for another screen ({made_for}, not {asked_for}), so calibrate again."
            )

    def check_camera(self, name: str) -> None:
        """Raise `UserError` if the profile was made with a camera of another name."""
        if _are_different_names(self.camera, name):
            raise UserError(f"This profile was made with another camera (“{self.camera}”), so calibrate again.")

    def check_frame_size(self, size: tuple[int, int]) -> None:
        """Raise `UserError` for frames of another shape. Another resolution of one shape shows the same view."""
        if not same_aspect_ratio(size, self.frame_size):
            width, height = size
            own_width, own_height = self.frame_size
            raise UserError(
                f"This profile was made from {own_width}×{own_height} frames, and these are {width}×{height}, "
                "so calibrate again with this camera."
            )

    def on_screen(self, screen: Screen) -> Profile:
        """This profile in the pixels of `screen`, which must be its own monitor.

        The monitor may have changed to another resolution of the same shape, since every target then keeps its place.
        """
        own = self.screen
        is_same_monitor = bool(own.name) and own.name == screen.name
        is_same_shape = same_aspect_ratio(own.size_px.tolist(), screen.size_px.tolist())
        if own.resolution == screen.resolution or not (is_same_monitor and is_same_shape):
            self.check_screen(screen)
            return self
        factors = screen.size_px / own.size_px

        def scale(samples: Iterable[CalibrationSample]) -> list[CalibrationSample]:
            return [sample._replace(target_px=sample.target_px * factors) for sample in samples]

        return replace(
            self,
            screen=own.model_copy(update={"width_px": screen.width_px, "height_px": screen.height_px}),
            validation=self.validation.scaled(factors[0]),
            samples=scale(self.samples),
            looks=[look._replace(samples=tuple(scale(look.samples))) for look in self.looks],
        )


def _are_different_names(first: str, second: str) -> bool:
    """An empty name is unknown, and could be either."""
    return bool(first and second) and first != second
