"""The connection over which wakepy asks a Linux desktop to stay awake. Only Linux has the library behind it."""

from wakepy.dbus_adapters.jeepney import JeepneyDBusAdapter


class NonCollectingAdapter(JeepneyDBusAdapter):
    """wakepy's own adapter collects garbage as it closes, which off the window's thread can freeze the program."""

    def close_connections(self) -> None:
        """Close each connection's socket."""
        while self._connections:
            _, connection = self._connections.popitem()
            self.close_connection(connection)
