"""The pictures that the report shows of one stimulus. Each is drawn in layers, so that its backdrop is held once."""

import base64
import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from app.analysis.areas import Area
from app.analysis.heatmap import Heatmap
from app.analysis.pictures import Box, encode_jpeg, encode_png, picture_size_px, whole_of
from app.analysis.replay import Replay, make_replays, side_by_side
from app.analysis.results import Results
from app.analysis.scanpaths import Scanpath, trace_scanpath
from app.analysis.viewings import by_participant, describe_people
from app.study.stimulus import Stimulus

STILL_WIDTH_PX = 1280
MOMENT_WIDTH_PX = 640
HEAT_PX_PER_CELL = 3
MOMENTS = 6
"""A video is shown by this many frames."""
MAX_SCANPATHS = 3
MAX_STRIPS = 60
STRIP_RATIO = 1.4
"""A tall page is cut into strips of about this shape, each of which fits on paper."""


class Figure(NamedTuple):
    """One picture. It has a heatmap or scanpaths."""

    title: str
    caption: str
    backdrop: int
    """Which of the `Pictures.backdrops` lies under it."""
    areas: Sequence[Area]
    heat: str = ""
    """A data URL of a transparent picture."""
    scanpaths: Sequence[Scanpath] = ()


class Pictures(NamedTuple):
    """All that is shown of one stimulus."""

    backdrops: list[str]
    """Data URLs."""
    figures: list[Figure]
    strips: list[Box]
    """The parts that each figure is shown in. Only a tall page has more than one."""
    are_moments: bool


def encode_backdrops(results: Results, stimulus: Stimulus) -> list[str]:
    """The `Pictures.backdrops` of a stimulus. Its few long calls leave Python free for other threads."""
    replay = _replay(results, stimulus)
    with closing(replay.backdrop):
        if replay.backdrop.moves:
            return [_encode_backdrop(replay, time_ms, MOMENT_WIDTH_PX) for time_ms in _moment_times_ms(replay)]
        return [_encode_backdrop(replay, 0, STILL_WIDTH_PX)]


def make_pictures(results: Results, stimulus: Stimulus, backdrops: list[str]) -> Pictures:
    """What is drawn over the `backdrops` that `encode_backdrops` gave."""
    replay = _replay(results, stimulus)
    areas = results.areas_on(stimulus)
    if replay.backdrop.moves:
        figures = list(_moments(replay, areas))
    else:
        figures = [*_heatmaps(side_by_side(replay, results), areas), _scanpaths(replay, areas)]
    return Pictures(backdrops, figures, _strips(stimulus), replay.backdrop.moves)


def data_url(media_type: str, content: bytes) -> str:
    """A link that holds a file."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _replay(results: Results, stimulus: Stimulus) -> Replay:
    """Where each participant had their own screen, the first stands for all."""
    return make_replays(results, stimulus)[0]


def _moment_times_ms(replay: Replay) -> list[float]:
    """The middles of equal parts of it."""
    edges_ms = np.linspace(0, replay.length_ms, MOMENTS + 1)
    return ((edges_ms[:-1] + edges_ms[1:]) / 2).tolist()


def _heatmaps(replay: Replay, areas: Sequence[Area]) -> Iterator[Figure]:
    heatmaps = replay.heatmaps(0, math.inf)
    for (level, viewings), heatmap in zip(replay.panels.items(), heatmaps, strict=True):
        yield Figure(level or "Heatmap", describe_people(viewings), 0, areas, _encode_heat(heatmap))


def _scanpaths(replay: Replay, areas: Sequence[Area]) -> Figure:
    everyones = list(by_participant(replay.viewings).values())
    scanpaths = [trace_scanpath(first) for first, *_ in everyones[:MAX_SCANPATHS]]
    caption = f"{len(scanpaths)} of {len(everyones)} participants" if len(scanpaths) < len(everyones) else ""
    return Figure("Scanpaths", caption, 0, areas, scanpaths=scanpaths)


def _moments(replay: Replay, areas: Sequence[Area]) -> Iterator[Figure]:
    reach_ms = replay.usual_window_ms / 2
    for number, time_ms in enumerate(_moment_times_ms(replay)):
        (heatmap,) = replay.heatmaps(max(time_ms - reach_ms, 0), time_ms + reach_ms)
        placed = [area.at(time_ms) for area in areas]
        yield Figure(
            f"At {time_ms / 1000:.1f} s", describe_people(replay.viewings), number, placed, _encode_heat(heatmap)
        )


def _strips(stimulus: Stimulus) -> list[Box]:
    ratio = stimulus.height_px / stimulus.width_px
    count = min(math.ceil(ratio / STRIP_RATIO), MAX_STRIPS) if stimulus.is_tall else 1
    height_px = stimulus.height_px / count
    return [Box(0, number * height_px, stimulus.width_px, height_px) for number in range(count)]


def _encode_backdrop(replay: Replay, time_ms: float, width_px: int) -> str:
    picture = replay.backdrop.picture(time_ms, whole_of(replay.stimulus), picture_size_px(replay.stimulus, width_px))
    return data_url("image/jpeg", encode_jpeg(picture))


def _encode_heat(heatmap: Heatmap) -> str:
    """It is small, since a browser enlarges it smoothly."""
    rows, columns = heatmap.density.shape
    return data_url("image/png", encode_png(heatmap.layer(HEAT_PX_PER_CELL * columns, HEAT_PX_PER_CELL * rows)))
