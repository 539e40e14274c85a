"""Writes pictures of the screen as a video, on a thread of its own."""

from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import Colorspace, VideoReformatter

from models.geometry import Image

MILLISECOND = Fraction(1, 1000)
CONTAINER_OPTIONS = {
    # Each second is written as a piece that plays by itself, so a crash leaves a video.
    "movflags": "empty_moov+default_base_moof",
    "frag_duration": "1000000",
    "flush_packets": "1",
}
ENCODER_OPTIONS = {"preset": "ultrafast", "tune": "zerolatency", "crf": "24", "threads": "1", "g": "100"}


class ScreenVideo:
    """An MP4 file that is open for writing. Its methods raise `OSError` if the disk has failed."""

    def __init__(self, path: Path, size_px: tuple[int, int], rate_hz: int) -> None:
        self._container = av.open(f"file:{path.absolute()}", "w", "mp4", container_options=CONTAINER_OPTIONS)
        self._stream = self._container.add_stream("libx264", rate_hz, ENCODER_OPTIONS)
        width_px, height_px = size_px
        self._stream.cctx.width = width_px - width_px % 2  # Its colours are stored for blocks of two by two.
        self._stream.cctx.height = height_px - height_px % 2
        self._stream.cctx.time_base = MILLISECOND
        self._stream.cctx.colorspace = Colorspace.ITU709
        self._reformatter = VideoReformatter()
        self._encoder = ThreadPoolExecutor(max_workers=1, thread_name_prefix="screen video")
        self._latest: Future[None] | None = None

    @property
    def is_busy(self) -> bool:
        """Whether the last picture is still being encoded. Another would only pile up behind it."""
        return self._latest is not None and not self._latest.done()

    def add(self, time_ms: float, bgra: Image) -> None:
        """Start encoding a picture, which is to be shown from this time of the video on."""
        self._raise_any_failure()
        self._latest = self._encoder.submit(self._encode, time_ms, bgra)

    def close(self) -> None:
        """Finish the file."""
        self._encoder.shutdown()
        with self._container:
            self._raise_any_failure()
            if self._latest:
                self._container.mux(self._stream.encode(None))

    def _raise_any_failure(self) -> None:
        if self._latest:
            self._latest.result()

    def _encode(self, time_ms: float, bgra: Image) -> None:
        picture = av.VideoFrame.from_numpy_buffer(bgra[: self._stream.cctx.height, : self._stream.cctx.width], "bgra")
        frame = self._reformatter.reformat(picture, format="yuv420p", dst_colorspace=Colorspace.ITU709, threads=1)
        frame.pts = round(time_ms)
        frame.time_base = MILLISECOND
        self._container.mux(self._stream.encode(frame))
