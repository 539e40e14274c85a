"""Serves the Open Gaze API on loopback, from a thread of its own, so that no client can hold up tracking."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress

from app.streams.open_gaze.calibration import result_fields, target_fields
from app.streams.open_gaze.client import Client, Facts
from app.streams.open_gaze.messages import encode, parse
from app.streams.open_gaze.records import Records
from app.streams.requests import CalibrationRequest, Fields, Request
from app.tracking.sample import GazeSample
from calibration.validation.result import Validation
from models.errors import UserError
from models.geometry import Array

MAX_CLIENTS = 16
MAX_LINE_BYTES = 4096
MAX_UNREAD_BYTES = 1 << 20
"""A client this far behind is disconnected."""
COMMAND_INTERVAL_S = 0.002
"""Faster commands wait in the system's buffer."""


class OpenGazeServer:
    """Its public methods are for the session's thread. The others, and `ask`, run on the server's own."""

    def __init__(self, port: int, facts: Facts, ask: Callable[[Request], None]) -> None:
        self.facts = facts
        self._ask = ask
        self._records = Records()
        self._clients: dict[asyncio.StreamWriter, Client] = {}
        self._loop = asyncio.new_event_loop()
        try:
            starting = asyncio.start_server(self._serve, "127.0.0.1", port, limit=MAX_LINE_BYTES)
            self._server = self._loop.run_until_complete(starting)
        except OSError as error:
            self._loop.close()
            # asyncio puts the address before the system's own words.
            reason = (error.strerror or str(error)).rsplit(": ", 1)[-1].rstrip(".")
            raise UserError(f"The Open Gaze API cannot use port {port}: {reason}.") from error
        self.port: int = self._server.sockets[0].getsockname()[1]
        self._thread = threading.Thread(target=self._loop.run_forever, name="open gaze", daemon=True)
        self._thread.start()

    def publish(self, sample: GazeSample) -> None:
        """Send a sample to the clients that have asked for data."""
        self._loop.call_soon_threadsafe(self._send_record, sample)

    def announce_target(self, step: str, number: int, target: Array) -> None:
        """Tell every client that a calibration's target has begun or ended."""
        self._announce(target_fields(step, number, target))

    def announce_result(self, request: CalibrationRequest, validation: Validation | None) -> None:
        """Tell every client how a calibration went, or with None that nothing came of it."""
        if validation:  # A client may ask for the summary before the next sample has brought it.
            self.facts.validation = validation
        self._announce(result_fields(request, validation, self.facts.screen))

    def close(self) -> None:
        """Disconnect every client, and free the port."""
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _announce(self, fields: Fields) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._send_to_all, encode("CAL", fields))

    async def _stop(self) -> None:
        self._server.close()
        await asyncio.sleep(COMMAND_INTERVAL_S)  # Connections that were just accepted get their tasks.
        for writer, client in self._clients.items():
            client.leave()
            writer.transport.abort()
        other_tasks = asyncio.all_tasks() - {asyncio.current_task()}
        await asyncio.gather(*other_tasks, return_exceptions=True)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._clients) < MAX_CLIENTS:
            client = Client(self.facts, self._ask)
            self._clients[writer] = client
            with suppress(OSError, ValueError):  # The second is a line over the limit.
                await self._answer_commands(client, reader, writer)
            client.leave()
            del self._clients[writer]
        writer.transport.abort()

    async def _answer_commands(
        self, client: Client, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        async for line in reader:
            text = line.decode(errors="replace").strip()
            # A web page can send a request here too, and its first line is never a tag.
            if writer.is_closing() or (text and not text.startswith("<")):
                return
            if text:
                command = parse(text)
                self._send(writer, await client.answer(command) if command else encode("NACK", {"ID": "UNKNOWN"}))
            await asyncio.sleep(COMMAND_INTERVAL_S)

    def _send_record(self, sample: GazeSample) -> None:
        with_fixation = any(client.wants("POG_FIX") for client in self._clients.values())
        groups = self._records.describe(sample, self.facts.screen, self.facts.distance_mm, with_fixation)
        for writer, client in self._clients.items():
            self._send(writer, client.record(groups))

    def _send_to_all(self, line: bytes) -> None:
        for writer in self._clients:
            self._send(writer, line)

    def _send(self, writer: asyncio.StreamWriter, line: bytes) -> None:
        if writer.transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
            writer.transport.abort()
        elif line and not writer.is_closing():
            writer.write(line)
