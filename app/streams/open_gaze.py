"""Serves the Open Gaze API on loopback, from a thread of its own, so that no client can hold up tracking."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress

from app.streams.open_gaze_client import Client, Facts
from app.streams.open_gaze_messages import Fields, Records, encode, parse
from app.streams.requests import Request
from app.tracking.sample import GazeSample
from models.errors import UserError

MAX_CLIENTS = 16
MAX_LINE = 4096
MAX_UNREAD_BYTES = 1 << 20
"""A client this far behind is disconnected."""
COMMAND_INTERVAL_S = 0.002
"""Faster commands wait in the system's buffer."""


class OpenGazeServer:
    def __init__(self, port: int, facts: Facts, ask: Callable[[Request], None]) -> None:
        self.facts, self._ask, self._records = facts, ask, Records()
        self._clients: dict[asyncio.StreamWriter, Client] = {}
        self._loop = asyncio.new_event_loop()
        try:
            starting = asyncio.start_server(self._serve, "127.0.0.1", port, limit=MAX_LINE)
            self._server = self._loop.run_until_complete(starting)
        except OSError as error:
            self._loop.close()
            reason = (error.strerror or str(error)).rsplit(": ", 1)[-1].rstrip(".")
            raise UserError(f"The Open Gaze API cannot use port {port}: {reason}.") from error
        self.port: int = self._server.sockets[0].getsockname()[1]
        self._thread = threading.Thread(target=self._loop.run_forever, name="open gaze", daemon=True)
        self._thread.start()

    def publish(self, sample: GazeSample) -> None:
        groups = self._records.describe(sample, self.facts.screen)
        if self._clients:
            self._loop.call_soon_threadsafe(self._tell_all, lambda client: client.record(groups))

    def announce(self, fields: Fields) -> None:
        """A step of a calibration."""
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._tell_all, lambda _: encode("CAL", fields))

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _stop(self) -> None:
        self._server.close()
        await asyncio.sleep(COMMAND_INTERVAL_S)  # Connections that were just accepted get their tasks.
        for writer in self._clients:
            writer.transport.abort()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._clients) < MAX_CLIENTS:
            self._clients[writer] = client = Client(self.facts, self._ask)
            with suppress(OSError, ValueError):  # The second is a line over the limit.
                while (line := await reader.readline()) and not writer.is_closing():
                    text = line.decode(errors="replace").strip()
                    # A web page can send a request here too, and its first line is never a tag.
                    if text and text[0] != "<":
                        break
                    if text:
                        command = parse(text)
                        self._tell(writer, client.answer(*command) if command else encode("NACK", {"ID": "UNKNOWN"}))
                    await asyncio.sleep(COMMAND_INTERVAL_S)
            del self._clients[writer]
        writer.transport.abort()

    def _tell_all(self, line: Callable[[Client], bytes]) -> None:
        for writer, client in self._clients.items():
            self._tell(writer, line(client))

    def _tell(self, writer: asyncio.StreamWriter, line: bytes) -> None:
        if writer.transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
            writer.transport.abort()
        elif line and not writer.is_closing():
            writer.write(line)
