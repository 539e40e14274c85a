"""What lives on the engine's thread: the models, the streams, and the session at the camera that is open."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from app.live import commands, events
from app.live.session import Session
from app.live.state import Mode, SessionState
from app.sources.feed import Feed, open_feed
from app.sources.kinds import list_cameras, open_camera
from app.sources.source import LiveSource
from app.storage.failures import note_failure
from app.streams.hub import Streams
from app.tracking.tracker import Tracker
from models.devices import Device, has_gpu
from models.errors import UserError
from models.network import GazeNetwork, load_network


@dataclass
class _OpenCamera:
    source: LiveSource
    session: Session
    feed: Feed | None = None
    """None while the camera rests."""

    def start_feed(self) -> None:
        self.feed = open_feed(self.source)
        self.session.step(next(self.feed))  # A feed starts at its first item, and only then closes its camera.

    def rest(self) -> None:
        if self.feed:
            self.feed.close()
            self.feed = None
            self.session.note_camera_rests(True)

    def wake(self) -> None:
        if self.feed is None:
            with suppress(UserError):  # The feed keeps trying, and tells of a camera that stays away.
                self.source.reopen()
            self.session.note_camera_rests(False)
            self.start_feed()


class Worker:
    """The models and the streams outlast a change of camera. The session does not."""

    def __init__(self, listener: events.Listener, model: Path | None, device: Device) -> None:
        self._listener = listener
        self._model = model
        self._device = device
        self._tracker = Tracker(self._load_first_network())
        self._streams = Streams()
        self._camera: _OpenCamera | None = None
        self._may_rest = False
        listener(events.Loaded())
        self._tell_device()

    @property
    def is_filming(self) -> bool:
        """Whether a camera is open, and not resting."""
        return self._camera is not None and self._camera.feed is not None

    def take_frame(self) -> None:
        """Wait briefly for the camera's next frame, and give it to the session."""
        camera = self._require_camera()
        assert camera.feed, "A camera that rests is asked for no frame."
        camera.session.step(next(camera.feed))
        self._rest_or_wake()

    def handle(self, command: commands.Command) -> None:
        """Carry out a command, or pass it on to the session."""
        try:
            match command:
                case commands.OpenCamera():
                    self._open_camera(command)
                case commands.ChooseDevice(device):
                    self._choose_device(device)
                case commands.RestCamera(may_rest):
                    self._may_rest = may_rest
                case commands.SwitchLsl() | commands.SwitchOpenGaze():
                    self._switch_stream(command)
                case commands.ChooseStudy(folder):
                    self._streams.study_folder = folder
                case _:
                    self._require_camera().session.handle(command)
        finally:
            self._rest_or_wake()

    def close(self) -> None:
        """Save any recording, and release everything."""
        with closing(self._tracker), closing(self._streams):
            self._close_camera()

    def _load_first_network(self) -> GazeNetwork:
        """A GPU that was chosen at an earlier start and no longer works must not keep the window from opening."""
        try:
            return load_network(self._model, self._device)
        except UserError:
            if self._device != "gpu":
                raise
        self._device = "auto"
        network = load_network(self._model, self._device)
        self._listener(events.Notice("The graphics card can no longer do the tracking, so the processor does."))
        return network

    def _choose_device(self, device: Device) -> None:
        """If the network cannot run there, nothing changes."""
        try:
            network = load_network(self._model, device)
            self._device = device
            if network.device != self._tracker.network.device:
                self._replace_tracker(network)
        finally:
            self._tell_device()

    def _replace_tracker(self, network: GazeNetwork) -> None:
        camera = self._camera
        self._close_camera()
        with closing(self._tracker):
            self._tracker = Tracker(network)
        if camera:
            self._open_camera(commands.OpenCamera(camera.source.name))

    def _tell_device(self) -> None:
        self._listener(events.DeviceChanged(self._device, self._tracker.network.device, has_gpu()))

    def _require_camera(self) -> _OpenCamera:
        if self._camera is None:
            raise UserError("There is no camera.")
        return self._camera

    def _rest_or_wake(self) -> None:
        camera = self._camera
        if camera is None:
            return
        is_streaming = self._streams.lsl is not None or self._streams.open_gaze is not None
        if self._may_rest and not is_streaming and camera.session.state.mode is Mode.IDLE:
            camera.rest()
        else:
            camera.wake()

    def _open_camera(self, command: commands.OpenCamera) -> None:
        self._close_camera()
        try:
            source = open_camera(command.name)
        except UserError as error:
            note_failure(error)
            self._listener(events.CameraChanged(list_cameras(), problem=str(error)))
            if command.is_required:
                self._listener(events.CouldNotStart(str(error)))
            return
        self._camera = _OpenCamera(source, Session(self._tracker, source, self._listener, self._streams))
        self._listener(events.CameraChanged(list_cameras(), opened=source.name))
        self._camera.start_feed()

    def _close_camera(self) -> None:
        camera = self._camera
        if camera is None:
            return
        self._camera = None
        try:
            camera.session.close()
        finally:
            if camera.feed:
                camera.feed.close()
            self._listener(events.StateChanged(SessionState()))

    def _switch_stream(self, command: commands.SwitchLsl | commands.SwitchOpenGaze) -> None:
        streams = self._streams
        try:
            if isinstance(command, commands.SwitchLsl):
                streams.switch_lsl(command.on, command.open_to_network)
            else:
                streams.switch_open_gaze(command.port, command.screen, can_draw=True)
        finally:
            port = streams.open_gaze.port if streams.open_gaze else None
            self._listener(events.StreamsChanged(lsl=streams.lsl is not None, open_gaze_port=port))
