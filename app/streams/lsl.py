"""Gaze on Lab Streaming Layer."""

import math
import socket
import sys
from types import ModuleType
from typing import ClassVar, NamedTuple
from xml.etree import ElementTree

from app.sources.clock import now_ms
from app.streams.loopback import confine_to_loopback
from app.tracking.sample import GazeSample
from calibration.screen import Screen
from models.errors import UserError


class Channel(NamedTuple):
    """One of the stream's numbers, in the words of LSL's metadata for gaze."""

    label: str
    kind: str
    unit: str


CHANNELS = (
    Channel("x_px", "ScreenX", "pixels"),
    Channel("y_px", "ScreenY", "pixels"),
    Channel("raw_x_px", "ScreenX", "pixels"),
    Channel("raw_y_px", "ScreenY", "pixels"),
    Channel("x_share", "ScreenX", "normalized"),
    Channel("y_share", "ScreenY", "normalized"),
    Channel("confidence", "Confidence", "normalized"),
)
NO_GAZE = [math.nan] * (len(CHANNELS) - 1) + [0.0]

THIS_MACHINE_CONFIG = """[ports]
IPv6 = disable
[multicast]
ResolveScope = machine
ListenAddress = 127.0.0.1
MachineAddresses = {127.0.0.1}
"""
BUFFERED_HUNDREDS = 60
"""Of samples, kept for each inlet that falls behind."""


class LslOutlet:
    """A stream named Gaze Tracker. Unless it is open to the network, only this machine can find or read it."""

    _configured_for_network: ClassVar[bool | None] = None
    """liblsl reads its settings once in a process, so the first outlet decides."""

    def __init__(self, open_to_network: bool) -> None:
        pylsl = self._configure(open_to_network)
        info = pylsl.StreamInfo(
            name="Gaze Tracker",
            type="Gaze",
            channel_count=len(CHANNELS),
            nominal_srate=pylsl.IRREGULAR_RATE,
            channel_format="float32",
            source_id=f"gaze-tracker-{socket.gethostname()}",  # By this, inlets find it again after a restart.
        )
        info.set_channel_labels([channel.label for channel in CHANNELS])
        info.set_channel_types([channel.kind for channel in CHANNELS])
        info.set_channel_units([channel.unit for channel in CHANNELS])
        self._lsl_clock_s = pylsl.local_clock
        self._outlet = pylsl.StreamOutlet(info, chunk_size=1, max_buffered=BUFFERED_HUNDREDS)
        if not open_to_network:
            self._keep_on_this_machine()

    def publish(self, sample: GazeSample, screen: Screen) -> None:
        """Send a sample, stamped with its frame's capture time on LSL's clock."""
        values = NO_GAZE
        if sample.point_px is not None and sample.raw_point_px is not None:
            shares = sample.point_px / screen.size_px
            values = [*sample.point_px, *sample.raw_point_px, *shares, sample.confidence or 0]
        age_s = (now_ms() - sample.time_ms) / 1000
        self._outlet.push_sample(values, self._lsl_clock_s() - age_s)

    def close(self) -> None:
        """End the stream. pylsl does that when the outlet's last reference goes."""
        del self._outlet

    @classmethod
    def _configure(cls, open_to_network: bool) -> ModuleType:
        """Load pylsl, and set how far its streams reach."""
        if not open_to_network and sys.platform == "win32":
            raise UserError("Windows gives no way to keep LSL on this machine, so open it to the network to use it.")
        if cls._configured_for_network not in (None, open_to_network):
            raise UserError("To change whether LSL is open to the network, start Gaze Tracker again.")
        try:
            import pylsl
        except RuntimeError as error:
            raise UserError("The liblsl library cannot be loaded, so install it from its makers.") from error
        if not open_to_network and cls._configured_for_network is None:
            pylsl.set_config_content(THIS_MACHINE_CONFIG)
        cls._configured_for_network = open_to_network
        return pylsl

    def _keep_on_this_machine(self) -> None:
        description = ElementTree.fromstring(self._outlet.get_info().as_xml())
        ports = {int(description.findtext(tag, "0")) for tag in ("v4data_port", "v4service_port")}
        try:
            confine_to_loopback(ports)
        except OSError as error:
            self.close()
            raise UserError("This system cannot keep LSL on this machine, so open it to the network.") from error
