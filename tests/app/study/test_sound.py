"""With a real sound server, whose only output is recorded. PortAudio finds devices once, so each run is a program."""

import subprocess
import sys
import time

import numpy as np
import pytest

from app.study.sound import RATE_HZ, check_output
from models.errors import UserError
from tests.systems import needs

PLAYER = """
import sys, time
from pathlib import Path
from app.sources.clock import now_ms
from app.study.sound import Sound

sound = Sound(Path(sys.argv[1]))
sound.start_ms = now_ms() + float(sys.argv[2])
time.sleep(3)
sound.close()
"""
SERVER = "pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--load=module-null-sink norewinds=1"
RECORDER = f"parec --device=null.monitor --format=s16le --channels=1 --rate={RATE_HZ} --latency-msec=20"

pytestmark = pytest.mark.slow


@pytest.fixture
def play(home, tmp_path_factory, monkeypatch):
    """Plays a second each at 500 and 1,000 Hz, from some time on. Gives the pitch of each tenth of a second heard."""
    folder = tmp_path_factory.mktemp("sound")
    times_s = np.arange(RATE_HZ) / RATE_HZ
    tones = np.concatenate([np.sin(2 * np.pi * pitch_hz * times_s) for pitch_hz in (500, 1000)])
    np.repeat(10_000 * tones, 2).astype(np.int16).tofile(folder / "samples")
    (home / ".asoundrc").write_text("pcm.!default { type pulse }\n")
    monkeypatch.setenv("PULSE_SERVER", f"unix:{folder}/socket")
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    listen = f"--load=module-native-protocol-unix auth-anonymous=1 socket={folder}/socket"

    def run(start_after_ms):
        with (folder / "heard").open("wb") as heard, subprocess.Popen(RECORDER.split(), stdout=heard) as recorder:
            try:
                subprocess.run([sys.executable, "-c", PLAYER, folder / "samples", str(start_after_ms)], check=True)
            finally:
                recorder.terminate()
        samples = np.fromfile(folder / "heard", np.int16)
        tenths = samples[: len(samples) // 4800 * 4800].reshape(-1, 4800)
        return [10 * int(np.abs(np.fft.rfft(tenth)).argmax()) for tenth in tenths if tenth.std() > 3000]

    with subprocess.Popen([*SERVER, listen]) as server:
        while not (folder / "socket").exists():
            assert server.poll() is None
            time.sleep(0.05)
        yield run
        server.terminate()


@needs("pulseaudio")
def test_the_sound_is_heard_in_order_and_from_where_the_picture_is(play):
    in_time = play(start_after_ms=500)
    assert in_time[0] == 500 and in_time[-1] == 1000
    assert set(play(start_after_ms=-1100)) == {1000}


def test_with_nothing_to_play_it_the_user_is_told(monkeypatch):
    monkeypatch.setattr("sounddevice.default.device", 999)
    with pytest.raises(UserError, match="nothing can play it"):
        check_output()
