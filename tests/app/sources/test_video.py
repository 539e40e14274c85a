"""Every frame of a video keeps its number and its time, and gives its own picture or none."""

import socket
from contextlib import closing
from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.sources.kinds import open_footage
from app.sources.video_clock import VideoClock
from models.errors import UserError

FRAMES = 40
KEY_FRAME_INTERVAL = 10
STEADY_MS = [40 * number for number in range(FRAMES)]


@cache
def picture(number, size=(160, 120)):
    """Blurred noise that slides sideways, so that no two frames are alike."""
    noise = np.random.default_rng(0).integers(0, 256, (30, 40 + FRAMES, 3), np.uint8)
    return cv2.resize(noise[:, number : number + 40], size, interpolation=cv2.INTER_CUBIC)


def encode(path, codec, times_ms=STEADY_MS, size=(160, 120), with_sound=False, **muxing):
    with av.open(str(path), "w", options=muxing) as video:
        stream = video.add_stream(codec, rate=25)
        stream.codec_context.width, stream.codec_context.height = size
        stream.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.codec_context.gop_size = KEY_FRAME_INTERVAL
        stream.codec_context.bit_rate = 1_000_000
        sound = video.add_stream("pcm_s16le", rate=8000, layout="mono") if with_sound else None
        for number, time_ms in enumerate(times_ms):
            frame = av.VideoFrame.from_ndarray(picture(number, size), "bgr24")
            frame.pts = time_ms // 40
            frame.time_base = Fraction(1, 25)
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
        for start in range(0, 8 * times_ms[-1], 80) if sound else ():
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 80), np.int16), "s16", "mono")
            silence.sample_rate = 8000
            silence.pts = start
            video.mux(sound.encode(silence))
    return path


def read(path):
    with closing(open_footage(path)) as source:
        return list(source)


def spoil(path, packet_number, before=0):
    """Zeroes the first half of a stored frame, and some of the container's bytes `before` it."""
    with av.open(str(path)) as video:
        stored = [bytes(packet) for packet in video.demux(video=0)][packet_number]
    content = bytearray(path.read_bytes())
    start = content.index(stored[-60:]) + 60 - len(stored) - before
    length = before + len(stored) // 2
    content[start : start + length] = bytes(length)
    path.write_bytes(content)


def shows(frame, number):
    """Whether it is more like that picture than like any other."""
    return np.argmin([cv2.norm(frame.image, picture(each, frame.size)) for each in range(FRAMES)]) == number


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.avi", "mjpeg"), ("a.webm", "libvpx")])
def test_a_sound_video_has_the_pixels_and_times_that_opencv_gives(tmp_path, name, codec):
    video = cv2.VideoCapture(str(encode(tmp_path / name, codec)))
    frames = read(tmp_path / name)
    assert [frame.time_ms for frame in frames] == pytest.approx(STEADY_MS)
    assert all(np.array_equal(frame.image, video.read()[1]) for frame in frames)


def test_av1_is_read(tmp_path):
    frames = read(encode(tmp_path / "a.mp4", "libsvtav1", STEADY_MS[:8]))
    assert [shows(frame, frame.number) for frame in frames] == [True] * 8


@pytest.mark.parametrize("packet_number", [0, 14, 20, FRAMES - 1])
@pytest.mark.parametrize(
    ("name", "codec", "most_lost"),
    [("a.avi", "mjpeg", 1), ("a.mov", "mjpeg", 1), ("a.mp4", "libx264", 13), ("a.avi", "mpeg4", 10)],
)
def test_damage_costs_only_its_own_frames_and_moves_no_other(tmp_path, name, codec, most_lost, packet_number):
    path = encode(tmp_path / name, codec)
    whole = read(path)
    spoil(path, packet_number)
    frames = read(path)
    assert [frame.number for frame in frames] == list(range(FRAMES))
    assert [frame.time_ms for frame in frames] == pytest.approx(STEADY_MS)
    assert 1 <= sum(frame.unreadable for frame in frames) <= most_lost
    for frame, sound in zip(frames, whole, strict=True):
        assert np.array_equal(frame.image, 0 * sound.image if frame.unreadable else sound.image)


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "libx264"), ("a.mkv", "mjpeg"), ("a.avi", "mjpeg")])
def test_frames_that_the_container_has_lost_keep_their_numbers(tmp_path, name, codec):
    path = encode(tmp_path / name, codec, **({"cluster_time_limit": "300"} if name == "a.mkv" else {}))
    spoil(path, 14, before=8)
    frames = read(path)
    assert [frame.time_ms for frame in frames] == pytest.approx(STEADY_MS)
    assert frames[14].unreadable and not frames[-1].unreadable
    assert all(frame.unreadable or shows(frame, frame.number) for frame in frames)


@pytest.mark.parametrize("share", [0.2, 0.3, 0.4, 0.5, 0.6])
def test_a_hole_in_a_transport_stream_moves_no_later_frame(tmp_path, share):
    path = encode(tmp_path / "a.ts", "libx264")
    content = bytearray(path.read_bytes())
    start = int(share * len(content))
    content[start : start + 3000] = bytes(3000)
    path.write_bytes(content)
    frames = read(path)
    assert [frame.time_ms for frame in frames] == pytest.approx(STEADY_MS)
    assert all(frame.unreadable or shows(frame, frame.number) for frame in frames)


def test_reading_goes_on_after_a_long_pause_that_is_full_of_sound(tmp_path):
    times_ms = [0, 40, 80, 60_000, 60_040]
    frames = read(encode(tmp_path / "a.mkv", "mjpeg", times_ms, with_sound=True, max_interleave_delta="0"))
    assert [frame.time_ms for frame in frames] == pytest.approx(times_ms)


@pytest.mark.parametrize(("name", "codec"), [("a.ts", "libx264"), ("a.h264", "libx264"), ("a.mjpeg", "mjpeg")])
def test_joined_videos_of_two_sizes_give_every_picture_in_order_of_time(tmp_path, name, codec):
    sizes = (160, 120), (320, 240)
    parts = [encode(tmp_path / name, codec, STEADY_MS[:15], size).read_bytes() for size in sizes]
    (tmp_path / name).write_bytes(b"".join(parts))
    frames = read(tmp_path / name)
    assert [frame.size for frame in frames] == [sizes[0]] * 15 + [sizes[1]] * 15
    assert [frame.time_ms for frame in frames] == pytest.approx(STEADY_MS[:30])
    assert all(shows(frame, frame.number % 15) for frame in frames)


@pytest.mark.parametrize("name", ["a.mkv", "a.avi", "a.mov"])
def test_a_video_that_is_cut_short_says_so(tmp_path, name):
    path = encode(tmp_path / name, "mjpeg", **({"movflags": "faststart"} if name == "a.mov" else {}))
    whole = path.read_bytes()
    for content, is_told in (whole, False), (whole[: len(whole) // 2], True):
        path.write_bytes(content)
        with closing(open_footage(path)) as source:
            assert all(frame.unreadable or shows(frame, frame.number) for frame in source)
            assert ("ends early" in source.damage) == is_told


PLAYLISTS = {
    "a.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{}\n#EXT-X-ENDLIST\n",
    "a.ffconcat": "ffconcat version 1.0\nfile {}\n",
}


@pytest.mark.parametrize("name", PLAYLISTS)
def test_a_playlist_may_name_files_but_no_address(tmp_path, name):
    encode(tmp_path / "part.ts", "libx264")
    playlist = tmp_path / name
    playlist.write_text(PLAYLISTS[name].format("part.ts"))
    assert len(read(playlist)) == FRAMES

    with socket.create_server(("127.0.0.1", 0)) as server:
        playlist.write_text(PLAYLISTS[name].format(f"http://127.0.0.1:{server.getsockname()[1]}/part.ts"))
        with pytest.raises(UserError, match="not a video"):
            read(playlist)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_name_that_looks_like_a_protocol_is_only_a_name(tmp_path, monkeypatch):
    encode(tmp_path / "a.avi", "mjpeg").rename(tmp_path / "concat:vidéo 100%d.avi")
    monkeypatch.chdir(tmp_path)
    assert len(read("concat:vidéo 100%d.avi")) == FRAMES


def test_an_unknown_codec_is_not_called_damage(tmp_path):
    path = encode(tmp_path / "a.avi", "mjpeg")
    path.write_bytes(path.read_bytes().replace(b"MJPG", b"QQQQ"))
    with pytest.raises(UserError, match="codec"):
        read(path)


def timed(stamps_ms):
    clock = VideoClock(40)
    return [clock.time_ms(number, stamp_ms) for number, stamp_ms in enumerate(stamps_ms)]


@pytest.mark.parametrize(
    "stamps_ms",
    [
        [80 * (number // 2) for number in range(FRAMES)],
        [0] * FRAMES,
        [*STEADY_MS[:20], *STEADY_MS[:20]],
        [*STEADY_MS[:20], 0, *STEADY_MS[21:]],
        [None] * FRAMES,
    ],
    ids=["in pairs", "stuck", "started again", "one goes back", "none"],
)
def test_faulty_timestamps_give_the_true_times(stamps_ms):
    assert timed(stamps_ms) == pytest.approx(STEADY_MS)


@given(st.lists(st.none() | st.integers(-1000, 100_000), max_size=30))
def test_time_always_advances(stamps_ms):
    assert (np.diff(timed(stamps_ms)) > 0).all()


@given(st.lists(st.integers(0, 100_000), max_size=30, unique=True).map(sorted))
def test_timestamps_that_advance_are_kept_however_uneven(stamps_ms):
    assert timed(stamps_ms) == stamps_ms
