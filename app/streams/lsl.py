"""Gaze on Lab Streaming Layer."""

import os
import socket
import sys
import uuid
from contextlib import suppress
from typing import ClassVar
from xml.etree import ElementTree

import numpy as np

from app.sources.clock import now_ms
from app.tracking.sample import GazeSample
from calibration.screen import Screen
from models.errors import UserError

CHANNELS = {
    "x_px": ("ScreenX", "pixels"),
    "y_px": ("ScreenY", "pixels"),
    "raw_x_px": ("ScreenX", "pixels"),
    "raw_y_px": ("ScreenY", "pixels"),
    "x_share": ("ScreenX", "normalized"),
    "y_share": ("ScreenY", "normalized"),
    "confidence": ("Confidence", "normalized"),
}
THIS_MACHINE = """[ports]
IPv6 = disable
[multicast]
ResolveScope = machine
ListenAddress = 127.0.0.1
MachineAddresses = {127.0.0.1}
"""
BUFFER_HUNDREDS = 60
"""Of samples, kept for each inlet that falls behind."""
IP_BOUND_IF = 25
"""From macOS's netinet/in.h."""


class LslOutlet:
    _configured_for_network: ClassVar[bool | None] = None
    """liblsl reads its settings once in a process."""

    def __init__(self, network: bool) -> None:
        if not network and sys.platform == "win32":
            raise UserError("Windows gives no way to keep LSL on this machine, so open it to the network to use it.")
        if LslOutlet._configured_for_network not in (None, network):
            raise UserError("To change whether LSL is open to the network, start Gaze Tracker again.")
        try:
            import pylsl
        except RuntimeError as error:
            raise UserError("The liblsl library cannot be loaded, so install it from its makers.") from error
        if not network and LslOutlet._configured_for_network is None:
            pylsl.set_config_content(THIS_MACHINE)
        LslOutlet._configured_for_network = network
        count, source = len(CHANNELS), f"gaze-tracker-{uuid.uuid4().hex}"
        info = pylsl.StreamInfo("Gaze Tracker", "Gaze", count, pylsl.IRREGULAR_RATE, "float32", source)
        info.set_channel_labels(list(CHANNELS))
        info.set_channel_types([kind for kind, _ in CHANNELS.values()])
        info.set_channel_units([unit for _, unit in CHANNELS.values()])
        self._clock, self._outlet = pylsl.local_clock, pylsl.StreamOutlet(info, 1, BUFFER_HUNDREDS)
        if not network:
            description = ElementTree.fromstring(self._outlet.get_info().as_xml())
            try:
                confine({int(description.findtext(f"v4{kind}_port", "0")) for kind in ("data", "service")})
            except OSError as error:
                self.close()
                raise UserError("This system cannot keep LSL on this machine, so open it to the network.") from error

    def publish(self, sample: GazeSample, screen: Screen) -> None:
        values = [np.nan] * (len(CHANNELS) - 1) + [0.0]
        if sample.point_px is not None and sample.raw_point_px is not None:
            values = [*sample.point_px, *sample.raw_point_px, *sample.point_px / screen.size_px, sample.confidence or 0]
        self._outlet.push_sample(values, self._clock() - (now_ms() - sample.time_ms) / 1000)

    def close(self) -> None:
        del self._outlet


def confine(ports: set[int]) -> None:
    """Tie this process's sockets on `ports` to the loopback device. liblsl has no setting for where it listens."""
    confined = set()
    for name in os.listdir("/dev/fd"):
        # Reading through a copy of a descriptor leaves the original, and whether it blocks, as it was.
        with suppress(OSError), socket.fromfd(int(name), socket.AF_INET, socket.SOCK_STREAM) as each:
            if isinstance(address := each.getsockname(), tuple) and address[1] in ports:
                if sys.platform == "linux":
                    each.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
                else:
                    each.setsockopt(socket.IPPROTO_IP, IP_BOUND_IF, socket.if_nametoindex("lo0"))
                confined.add(address[1])
    if confined != ports:
        raise OSError("A socket is still open to the network.")
