"""The `video` format: a replay of each stimulus, as an MP4 file that any player or slide takes."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import batched
from typing import BinaryIO

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace
from scipy.ndimage import gaussian_filter1d

from app.analysis.canvas import BOLD, FONT_NAME, WHITE
from app.analysis.heatmap import colour_scale
from app.analysis.looks import Joined
from app.analysis.pictures import Box
from app.analysis.replay import Replay, make_replays
from app.analysis.results import Results
from app.analysis.style import Overlay, Style
from app.analysis.viewings import describe_people
from app.export.exporter import Exporter, File
from app.export.file_names import name_files
from app.export.options import ExportOptions
from app.study.stimulus import Stimulus
from models.geometry import Array, Image

RATE_HZ = 30
MAX_SIZE_PX = np.array([1920, 1080])
MIN_WIDTH_PX = 640
ENCODER_OPTIONS = {"crf": "22", "tune": "zerolatency", "threads": "1"}
STILL_PRESET = "superfast"
MOVING_PRESET = "ultrafast"
"""It makes larger files, but leaves time to decode the footage too."""
MAX_WAITING_FRAMES = 4
HEATMAP_EVERY_FRAMES = 3
"""A heatmap changes slowly, so it is worked out again only this often."""
MAX_WHOLE_SCANPATH_MS = 12_000.0
SCANPATH_WINDOW_MS = 3000.0
"""A longer viewing has more fixations than a scanpath holds, and shows only those of this long."""
PANNING_MS = 400.0
"""The standard deviation of the Gaussian that smooths the panning over a tall page."""
TAG_SIZE = 0.014
"""The height of the letters in the corner, as a share of the width."""


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """Where each participant had their own screen, they follow one another in the stimulus's file."""
    for stimulus, name in name_files(results.presented).items():
        yield File(f"{name}.mp4", partial(write_video, make_replays(results, stimulus), options))


def write_video(
    replays: Sequence[Replay], options: ExportOptions, file: BinaryIO, on_progress: Callable[[float], None]
) -> None:
    """Write replays of one stimulus. Each frame is encoded on a second thread while the next is drawn."""
    columns, rows = _grid_of(replays[0])
    panel_px = _panel_size_px(replays[0].stimulus, MAX_SIZE_PX / (columns, rows))
    preset = MOVING_PRESET if replays[0].backdrop.moves else STILL_PRESET
    frame_count = sum(map(_count_frames, replays))
    with av.open(file, "w", "mp4") as container, ThreadPoolExecutor(max_workers=1) as encoder:
        stream = container.add_stream("libx264", RATE_HZ, {**ENCODER_OPTIONS, "preset": preset})
        stream.cctx.width = columns * panel_px[0]
        stream.cctx.height = rows * panel_px[1]
        stream.cctx.colorspace = Colorspace.ITU601  # As OpenCV converts colours, which it does far faster than FFmpeg.

        def encode(number: int, picture: Image) -> None:
            planes: Image = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
            frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
            frame.pts = number
            container.mux(stream.encode(frame))

        encoding: deque[Future[None]] = deque()
        pictures = (picture for replay in replays for picture in _draw_frames(replay, options, panel_px))
        for number, picture in enumerate(pictures):
            on_progress(number / frame_count)
            encoding.append(encoder.submit(encode, number, picture))
            if len(encoding) > MAX_WAITING_FRAMES:
                encoding.popleft().result()
        for last_frame in encoding:
            last_frame.result()
        container.mux(stream.encode(None))


def _grid_of(replay: Replay) -> tuple[int, int]:
    """The columns and rows of its panels."""
    columns = math.ceil(math.sqrt(len(replay.panels)))
    return columns, math.ceil(len(replay.panels) / columns)


def _panel_size_px(stimulus: Stimulus, max_size_px: Array) -> tuple[int, int]:
    """H.264 needs even sides."""
    size_px = stimulus.size_px * _whole_or_screenful(stimulus)
    scale = min(max(1, MIN_WIDTH_PX / size_px[0]), *(max_size_px / size_px))
    width_px, height_px = np.maximum(2 * np.round(size_px * scale / 2), 2).astype(int).tolist()
    return width_px, height_px


def _whole_or_screenful(stimulus: Stimulus) -> Array:
    """The share (2,) of its width and height that a frame shows."""
    if not stimulus.is_tall:
        return np.ones(2)
    return np.array([1, stimulus.width_px / stimulus.height_px * MAX_SIZE_PX[1] / MAX_SIZE_PX[0]])


def _count_frames(replay: Replay) -> int:
    return max(math.ceil(replay.length_ms * RATE_HZ / 1000 - 1e-6), 1)


def _draw_frames(replay: Replay, options: ExportOptions, size_px: tuple[int, int]) -> Iterator[Image]:
    style = Style(options.overlay, _window_ms(replay, options), options.opacity)
    times_ms = np.arange(_count_frames(replay)) * 1000 / RATE_HZ
    width_px, height_px = replay.stimulus.size_px * _whole_or_screenful(replay.stimulus)
    tops_px = _pan(replay, times_ms, height_px)
    is_heatmap = style.overlay is Overlay.HEATMAP
    heatmaps = []
    with closing(replay.backdrop):
        for number, (time_ms, top_px) in enumerate(zip(times_ms.tolist(), tops_px.tolist(), strict=True)):
            if is_heatmap and number % HEATMAP_EVERY_FRAMES == 0:
                heatmaps = replay.heatmaps(style.window_start_ms(time_ms), time_ms)
            pictures = replay.draw(time_ms, style, Box(0, top_px, width_px, height_px), size_px, heatmaps)
            for picture, (level, viewings) in zip(pictures, replay.panels.items(), strict=True):
                words = level, describe_people(viewings), style.describe_limit(len(viewings)), f"{time_ms / 1000:.1f} s"
                _add_tag(picture, "  ·  ".join(filter(None, words)), has_scale=is_heatmap)
            yield _join(pictures, *_grid_of(replay))


def _join(pictures: list[Image], columns: int, rows: int) -> Image:
    if len(pictures) == 1:
        return pictures[0]
    cells = pictures + [np.zeros_like(pictures[0])] * (columns * rows - len(pictures))
    return np.vstack([np.hstack(row) for row in batched(cells, columns, strict=True)])


def _window_ms(replay: Replay, options: ExportOptions) -> float:
    if options.window_ms is not None:
        return options.window_ms
    is_too_long = options.overlay is Overlay.SCANPATH and replay.length_ms > MAX_WHOLE_SCANPATH_MS
    return replay.usual_window_ms or (SCANPATH_WINDOW_MS if is_too_long else 0.0)


def _pan(replay: Replay, times_ms: Array, seen_px: float) -> Array:
    """The top of what is seen in each frame (frames,). On a tall page it follows everyone's mean gaze."""
    unseen_px = replay.stimulus.height_px - seen_px
    if unseen_px < 1:
        return np.zeros(len(times_ms))
    samples = Joined(viewing.samples for viewing in replay.viewings)
    frames = np.minimum(samples.start_ms * RATE_HZ / 1000, len(times_ms) - 1).astype(int)
    gaze_ms = np.bincount(frames, samples.gaze_ms, len(times_ms))
    if not gaze_ms.any():
        return np.zeros(len(times_ms))
    sums_px = np.bincount(frames, samples.gaze_ms * np.nan_to_num(samples.points_px[:, 1]), len(times_ms))
    has_gaze = gaze_ms > 0
    down_px = np.interp(times_ms, times_ms[has_gaze], sums_px[has_gaze] / gaze_ms[has_gaze])
    return np.clip(gaussian_filter1d(down_px, PANNING_MS * RATE_HZ / 1000) - seen_px / 2, 0, unseen_px)


def _add_tag(picture: Image, text: str, has_scale: bool) -> None:
    """Darken the bottom left corner, and write in it. A heatmap's colours follow, from the least looked at."""
    font = cv2.FontFace(FONT_NAME)
    size = max(round(TAG_SIZE * picture.shape[1]), 10)
    _, _, text_width, _ = cv2.getTextSize((0, 0), text, (0, 0), font, size, BOLD)
    scale_left = (text_width // size + 3) * size
    tag = picture[-2 * size :, : scale_left + (7 * size if has_scale else 0)]
    tag //= 4
    cv2.putText(picture, text, (size, picture.shape[0] - round(0.6 * size)), WHITE, font, size, BOLD)
    scale = tag[size * 3 // 4 : size * 5 // 4, scale_left : scale_left + 6 * size]
    if scale.size:
        scale[:] = cv2.resize(colour_scale(), scale.shape[1::-1])


EXPORTER = Exporter(make_files)
