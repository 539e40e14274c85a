"""A recording's eye data, for those who ask to keep it: all that is needed to map it again with other weights.

It is a folder of the recording, which holds the profile as it was at the start, the faces in a file for each second,
and a file for each lesson's known looks. Every time in it is on the camera's own clock.
"""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.storage.recording import EYE_DATA_FOLDER
from calibration.files import retry_while_held
from calibration.learning.learner import Learner
from calibration.learning.look import TRUST, KnownLook
from calibration.profile import Profile
from calibration.profile_file import OWNER_ONLY, SIGNS_OF_DAMAGE, load_profile, open_archive, save_profile
from calibration.sample_arrays import pack_faces, pack_samples, unpack_faces, unpack_samples
from models.errors import UserError
from models.face_crop import FaceCrop
from models.geometry import Array

PROFILE_FILE = "start.gazeprofile"
FRAMES = "frames"
LOOKS = "looks"
"""These two begin the names of the numbered files."""
FILE_MS = 1000.0


class KeptFrame(NamedTuple):
    """The face behind one row of gaze.csv."""

    row: int
    time_ms: float
    face: FaceCrop
    repeated: bool


class EyeDataWriter:
    """Adds to the folder as a recording runs. Only the user can read its files, since they are pictures of eyes."""

    def __init__(self, recording: Path, profile: Profile, learner: Learner | None) -> None:
        self._folder = recording / EYE_DATA_FOLDER
        self._files_written = 0
        self._frames: list[KeptFrame] = []
        save_profile(replace(profile, looks=learner.looks_to_keep) if learner else profile, self._folder / PROFILE_FILE)

    def add_frame(self, row: int, time_ms: float, face: FaceCrop, repeated: bool) -> None:
        """Keep a frame. It reaches the disk within a second."""
        if self._frames and face.frame_size != self._frames[0].face.frame_size:
            self.flush()
        self._frames.append(KeptFrame(row, time_ms, face, repeated))
        if time_ms - self._frames[0].time_ms >= FILE_MS:
            self.flush()

    def add_looks(self, looks: list[KnownLook]) -> None:
        """Keep the looks of one lesson."""
        if not looks:
            return
        arrays = {"kinds": np.array([look.kind for look in looks])}
        for number, look in enumerate(looks):
            arrays |= pack_samples(look.samples, prefix=f"{number}_")
        self._write(LOOKS, arrays, looks[0].samples[0].face.frame_size)

    def flush(self) -> None:
        """Write the frames that are waiting."""
        if not self._frames:
            return
        rows, times_ms, faces, repeated = zip(*self._frames, strict=True)
        self._frames = []
        arrays = {"rows": np.array(rows), "times_ms": np.array(times_ms), "repeated": np.array(repeated)}
        self._write(FRAMES, arrays | pack_faces(faces), faces[0].frame_size)

    def _write(self, kind: str, arrays: dict[str, Array], frame_size: tuple[int, int]) -> None:
        """The file is neither compressed nor waited for, since a frame is waiting."""
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, frame_size=frame_size, **arrays)
        draft = self._folder / f"{kind}-{self._files_written:07d}.part"
        draft.touch(OWNER_ONLY)
        draft.write_bytes(content.getvalue())
        retry_while_held(draft.replace, draft.with_suffix(".npz"))
        self._files_written += 1


class EyeData:
    """A recording's eye data, read back. Its methods raise `UserError` if a file is damaged."""

    def __init__(self, recording: Path) -> None:
        self._folder = recording / EYE_DATA_FOLDER
        if not self._folder.is_dir():
            raise UserError(f"The recording {recording} kept no eye data, so it cannot be processed again.")
        self.profile = load_profile(self._folder / PROFILE_FILE)
        self.frame_files = sorted(self._folder.glob(f"{FRAMES}-*.npz"))

    def frames_in(self, path: Path) -> list[KeptFrame]:
        """The frames in one of `frame_files`."""
        with _reading(path) as (stored, frame_size):
            faces = unpack_faces(stored, frame_size)
            columns = stored["rows"].tolist(), stored["times_ms"].tolist(), faces, stored["repeated"].tolist()
            return list(map(KeptFrame, *columns, strict=True))

    def lessons(self) -> Iterator[list[KnownLook]]:
        """The looks of each lesson in turn."""
        for path in sorted(self._folder.glob(f"{LOOKS}-*.npz")):
            with _reading(path) as (stored, frame_size):
                kinds = stored["kinds"].tolist()
                if not TRUST.keys() >= set(kinds):
                    raise ValueError("It has an unknown kind of look.")
                samples = [unpack_samples(stored, frame_size, prefix=f"{number}_") for number in range(len(kinds))]
            yield list(map(KnownLook, kinds, map(tuple, samples), strict=True))


def remove_eye_data(recording: Path) -> None:
    """Delete a recording's eye data, and no other file."""
    folder = recording / EYE_DATA_FOLDER
    for pattern in (PROFILE_FILE, f"{FRAMES}-[0-9]*.*", f"{LOOKS}-[0-9]*.*"):
        for path in folder.glob(pattern):
            retry_while_held(path.unlink)
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _reading(path: Path) -> Iterator[tuple[Mapping[str, Array], tuple[int, int]]]:
    """A numbered file's arrays, and the size of its frames."""
    with path.open("rb") as file:
        try:
            with open_archive(file, path) as stored:
                width, height = stored["frame_size"].tolist()
                yield stored, (width, height)
        except SIGNS_OF_DAMAGE as error:
            raise UserError(f"The file {path} is damaged.") from error
