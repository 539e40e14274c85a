"""Runs a session on a thread of its own. The models load there too, so the window never waits for them."""

from __future__ import annotations

import logging
import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from app.live import events
from app.sources.clock import now_ms
from models.errors import UserError, explain

if TYPE_CHECKING:
    from app.live.session import Session
    from app.sources.capture import Capture
    from app.streams.hub import Streams
    from app.tracking.tracker import Tracker

CameraChoice = int | Literal["first", "demo"]
POLL_S = 0.05


class Engine:
    """Its methods return at once. `notify` is called from the engine's thread."""

    _streams: Streams

    def __init__(self, notify: Callable[[events.Event], None], model: Path | None = None) -> None:
        self._notify, self._model = notify, model
        self._orders: queue.SimpleQueue[Callable[[Tracker], None]] = queue.SimpleQueue()
        self._live: tuple[Capture, Session] | None = None
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="engine")

    def start(self, choice: CameraChoice) -> None:
        if not self._closing:
            self.open_camera(choice)
            self._thread.start()

    def open_camera(self, choice: CameraChoice) -> None:
        self._orders.put(lambda tracker: self._open(tracker, choice))

    def order(self, action: Callable[[Session], None]) -> None:
        self._orders.put(lambda _: action(self._session()))

    def switch_streams(self, action: Callable[[Streams], None]) -> None:
        def switch(_: Tracker) -> None:
            try:
                action(streams := self._streams)
            finally:
                port = streams.open_gaze.port if streams.open_gaze else None
                self._notify(events.StreamsChanged(bool(streams.lsl), port))

        self._orders.put(switch)

    def close(self) -> None:
        """Returns once any recording is saved."""
        self._closing = True
        if self._thread.is_alive():
            self._thread.join()

    def _session(self) -> Session:
        if self._live is None:
            raise UserError("There is no camera.")
        return self._live[1]

    def _run(self) -> None:
        with self._reporting():
            from app.streams.hub import Streams
            from app.tracking.tracker import Tracker
            from models.network import load_network

            self._streams = Streams()
            with closing(Tracker(load_network(self._model))) as tracker, closing(self._streams):
                self._notify(events.Loaded(tracker.network.device))
                while not (self._closing and self._orders.empty()):
                    with self._reporting():
                        self._turn(tracker)
                self._release()

    def _turn(self, tracker: Tracker) -> None:
        if self._live and self._orders.empty():
            self._take_frame(*self._live)
        else:
            with suppress(queue.Empty):
                self._orders.get(timeout=POLL_S)(tracker)

    def _take_frame(self, capture: Capture, session: Session) -> None:
        if frame := capture.newest(POLL_S):
            session.step(frame)
        elif problem := capture.problem:
            session.wait_for_camera(now_ms(), problem)

    def _open(self, tracker: Tracker, choice: CameraChoice) -> None:
        from app.live.session import Session
        from app.sources.capture import Capture
        from app.sources.demo import DemoCamera
        from app.sources.webcam import Webcam, list_cameras

        self._release()
        try:
            camera = DemoCamera() if choice == "demo" else Webcam(None if choice == "first" else choice)
        except UserError as error:
            self._notify(events.CameraChanged(list_cameras(), problem=str(error)))
            return
        self._live = Capture(camera), Session(tracker, camera, self._notify, self._streams)
        if isinstance(camera, Webcam):
            self._notify(events.CameraChanged(list_cameras(), camera.index))
        else:
            self._notify(events.CameraChanged(list_cameras(), simulated_screen=camera.screen))

    def _release(self) -> None:
        live, self._live = self._live, None
        if live:
            with closing(live[0]):
                live[1].close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (UserError, OSError) as error:
            self._notify(events.Failed(explain(error)))
        except Exception as error:  # A bug must not end the thread that holds the recording.
            logging.exception("Unexpected fault")
            self._notify(events.Failed(f"Gaze Tracker met a fault of its own: {error!r}."))
