import os
import signal
import socket
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pylsl
import pytest

from app.sources.clock import now_ms
from app.streams.loopback import open_sockets
from app.streams.lsl import THIS_MACHINE_CONFIG, LslOutlet
from app.tracking.sample import GazeSample
from models.errors import UserError
from tests.systems import not_on

pylsl.set_config_content(THIS_MACHINE_CONFIG)

needs_a_private_stream = not_on("Windows", reason="LSL cannot be kept to this computer on Windows")


def find_inlet():
    (info,) = pylsl.resolve_byprop("type", "Gaze", timeout=60)
    inlet = pylsl.StreamInlet(info, recover=False)
    inlet.open_stream(30)
    return inlet


@needs_a_private_stream
def test_an_inlet_gets_labelled_samples_stamped_at_capture(screen):
    with closing(LslOutlet(open_to_network=False)) as outlet:
        inlet = find_inlet()
        point = np.array([480.0, 810.0])
        captured = pylsl.local_clock() - 5
        outlet.publish(GazeSample(now_ms() - 5000, 0, "tracked", point, point + 1, 0.5), screen)
        outlet.publish(GazeSample(now_ms(), 1, "blink"), screen)
        values, stamp = inlet.pull_sample(30)
        assert values == [480, 810, 481, 811, 0.25, 0.75, 0.5] and stamp == pytest.approx(captured, abs=0.5)
        assert np.isnan(inlet.pull_sample(30)[0][:6]).all()
        assert inlet.info().get_channel_labels()[0] == "x_px" and inlet.info().get_channel_units()[0] == "pixels"
        del inlet


@needs_a_private_stream
def test_an_inlet_goes_on_after_the_stream_has_been_started_again(screen):
    with closing(LslOutlet(open_to_network=False)):
        (info,) = pylsl.resolve_byprop("type", "Gaze", timeout=60)
        inlet = pylsl.StreamInlet(info, recover=True)
        inlet.open_stream(30)
    with closing(LslOutlet(open_to_network=False)) as outlet:
        for _ in range(300):
            outlet.publish(GazeSample(now_ms(), 0, "blink"), screen)
            values, _ = inlet.pull_sample(0.1)
            if values:
                break
        del inlet
    assert values


@not_on("Windows", "macOS", reason="It reads a socket option that only Linux has")
def test_every_socket_of_the_outlet_is_tied_to_this_machine():
    with closing(LslOutlet(open_to_network=False)) as outlet:
        port, exposed = int(ElementTree.fromstring(outlet._outlet.get_info().as_xml()).findtext("v4data_port")), {}
        for name in open_sockets():
            with suppress(OSError), socket.fromfd(name, socket.AF_INET, socket.SOCK_STREAM) as each:
                if each.getsockname()[:1] in (("0.0.0.0",), ("::",)) and each.getsockname()[1] >= 16571:
                    exposed[name] = (
                        each.getsockname()[1],
                        each.getsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, 16),
                    )
    assert (port, b"lo\0") in exposed.values() and {device for _, device in exposed.values()} == {b"lo\0"}


@needs_a_private_stream
def test_switching_the_stream_on_and_off_leaves_no_file_open():
    counts = []
    for _ in range(3):
        LslOutlet(open_to_network=False).close()
        counts.append(len(os.listdir("/dev/fd")))
    assert counts[2] <= counts[0]


def test_where_it_cannot_be_kept_in_it_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(UserError, match="open it to the network"):
        LslOutlet(open_to_network=False)


@needs_a_private_stream
def test_the_stream_command_feeds_both_kinds_of_client(footage, profile_path, tmp_path):
    for number in range(900):
        (tmp_path / f"{number}.png").symlink_to(footage / "calibration/1.png")
    line = Path(sys.executable).with_name("gaze-tracker"), "stream", tmp_path, "--profile", profile_path
    with subprocess.Popen([*line, "--lsl", "--open-gaze", "0"], stdout=subprocess.PIPE, text=True) as running:
        port = int(next(text for text in running.stdout if "Open Gaze" in text).split(":")[-1])
        with socket.create_connection(("127.0.0.1", port), 30) as client, client.makefile() as lines:
            client.sendall(
                b'<SET ID="ENABLE_SEND_POG_BEST" STATE="1" />\r\n<SET ID="ENABLE_SEND_DATA" STATE="1" />\r\n'
            )
            record = ElementTree.fromstring(next(text for text in lines if text.startswith("<REC")))
        values, _ = find_inlet().pull_sample(30)
        running.send_signal(signal.SIGINT)
    assert [float(record.get("BPOGX")), *values[4:6]] == pytest.approx([0.5] * 3, abs=0.04) and running.returncode == 0
