"""The sentences on what the gaze was recorded with: the software, the camera and the screen."""

from collections.abc import Iterator

from app.analysis.results import Results
from app.export.methods.phrases import alternatives, count_of, describe_averaging, mean_and_sd
from app.storage.recording import RecordingInfo
from calibration.screen import Screen


def describe_equipment(results: Results) -> Iterator[str]:
    """Who was recorded, with what and from how far. These are the first means, so it also says what they are over."""
    infos = [each.recording.info for each in results.analysed]
    participants = count_of(len(results.participants), "participant")
    versions = alternatives(info.app_version for info in infos)
    cameras = alternatives(_describe_camera(info) for info in infos)
    screens = alternatives(_describe_screen(info.screen) for info in infos)
    distances_mm = [info.validation.distance_mm for info in infos]
    distance = mean_and_sd(zip(results.qualities, distances_mm, strict=True), " mm", decimals=0)

    yield (
        f"The gaze of {participants} was recorded with Gaze Tracker {versions}, "
        f"an appearance-based webcam eye tracker that combines both eyes, using {cameras}."
    )
    yield from describe_averaging(results.qualities)
    yield f"The screen had {screens}, and was viewed from {distance} at calibration."
    if any(info.validation.estimated for info in infos):
        yield "The distance or the screen's size was estimated, so angles are approximate."


def _describe_camera(info: RecordingInfo) -> str:
    width_px, height_px = info.frame_size
    return f"{info.camera or 'recorded video'} at {width_px}×{height_px} px"


def _describe_screen(screen: Screen) -> str:
    return f"{screen.resolution} px ({screen.width_mm:.0f}×{screen.height_mm:.0f} mm)"
