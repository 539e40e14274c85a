"""The first stage of a frame's path once someone has calibrated: their face, the right way round."""

from typing import NamedTuple

from app.sources.frame import Frame
from app.tracking.follower import FaceFollower
from app.tracking.identity import IdentityGuard
from app.tracking.mirror import MirrorCheck
from app.tracking.stills import StillsGuard
from calibration.person import PersonModel
from models.face_crop import FaceCrop
from models.landmarks import Landmarker


class Found(NamedTuple):
    """Who is in a frame."""

    frame: Frame
    """Mirrored or not, as the calibration's frames were."""
    face: FaceCrop | None
    """The participant's."""
    has_any_face: bool


class ParticipantFinder:
    """Finds one calibrated person in each of a source's frames."""

    def __init__(self, landmarker: Landmarker, follower: FaceFollower, person: PersonModel) -> None:
        self._follower = follower
        self._stills = StillsGuard(follower, person.face_matcher)
        self.identity = IdentityGuard(follower, person)
        self.mirror = MirrorCheck(landmarker, person.face_matcher)

    def find(self, frame: Frame, any_face: bool, calibrates: bool) -> Found:
        """With `any_face`, or in a frame that `calibrates`, whoever is nearest counts as the participant."""
        takes_nearest = any_face or calibrates
        frame = self.mirror.orient(frame)
        in_view = self._follower.follow_nearest(frame, calibrates) if takes_nearest else self._follower.follow(frame)
        if in_view:
            frame, in_view = self.mirror.review(frame, in_view)
            self._follower.switch_to(in_view)

        if takes_nearest:
            face = in_view
        elif frame.still:
            face = self._stills.find_participant(frame, in_view)
        else:
            face = self.identity.find_participant(frame, in_view)
        if face is not in_view:  # The picture has jumped, which is when a camera may have begun to mirror.
            self.mirror.look_again()
        return Found(frame, face, has_any_face=in_view is not None)
