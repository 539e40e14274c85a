"""Times `export --format video` from start to exit, for a 1080p replay of 50 simulated people.

python benchmarks/replays.py
"""

import tempfile
from pathlib import Path

import av
import cv2
import numpy as np
from findings import TEMPLATE
from timing import print_header, print_row, time_command

from app.analysis.style import Overlay
from app.storage.recording import read_recording
from tests.app.planted import SIZE_PX, Plan, simulate

SECONDS = 20
CLIP = "stimuli/clip.mp4"
RATE_HZ = 30
PAN_PX_PER_FRAME = 3


def write_clip(path: Path) -> None:
    """A pan over coloured noise, in which every pixel changes in every frame."""
    width_px, height_px = SIZE_PX
    frames = SECONDS * RATE_HZ
    blotches = np.random.default_rng(0).integers(0, 256, (135, 465, 3), np.uint8)
    scene = cv2.resize(blotches, (width_px + PAN_PX_PER_FRAME * frames, height_px), interpolation=cv2.INTER_CUBIC)
    path.parent.mkdir(parents=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", RATE_HZ, {"preset": "veryfast"})
        stream.cctx.width, stream.cctx.height = SIZE_PX
        for left_px in range(0, PAN_PX_PER_FRAME * frames, PAN_PX_PER_FRAME):
            picture = np.ascontiguousarray(scene[:, left_px : left_px + width_px])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(stream.encode())


def write_study(folder: Path, is_video: bool) -> Path:
    study = simulate(Plan(people=50, pictures=1, trial_ms=1000 * SECONDS, is_between=True), read_recording(TEMPLATE))
    if is_video:
        clip = folder / CLIP
        write_clip(clip)
        video = {"name": clip.name, "size_bytes": clip.stat().st_size}
        for recording in study.recordings:
            run = recording.info.run.model_dump()
            run["trials"][0].update(kind="video", video=video)
            recording.info.run = recording.info.run.model_validate(run)
    return study.save(folder)


def main(root: Path) -> None:
    print_header(f"Seconds to write {SECONDS} s", *Overlay)
    for title, is_video in (("Over an image", False), ("Over a video", True)):
        study = write_study(root / title, is_video)
        words = "export", study, "--format", "video", "--out", root / f"{title} out", "--show"
        print_row(title, *(f"{time_command(*words, overlay):.1f}" for overlay in Overlay))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
