"""Keeps the screen saver and sleep away while someone is only looking, and touches neither mouse nor keys."""

import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress


class ScreenKeeper:
    """Asks the system from a thread of its own, since it may take seconds to answer. A refusal is passed over."""

    def __init__(self) -> None:
        self._release: threading.Event | None = None

    def keep_awake(self, wanted: bool) -> None:
        """Begin or end keeping the screen awake. It returns at once."""
        if wanted and self._release is None:
            self._release = threading.Event()
            threading.Thread(target=_hold_until, args=(self._release,), name="awake", daemon=True).start()
        elif not wanted and self._release:
            self._release.set()
            self._release = None

    def close(self) -> None:
        """Let the screen sleep again."""
        self.keep_awake(False)


@contextmanager
def screen_kept_awake() -> Iterator[None]:
    """Keep the screen awake within a block."""
    with closing(ScreenKeeper()) as keeper:
        keeper.keep_awake(True)
        yield


def _hold_until(release: threading.Event) -> None:
    with suppress(Exception):
        from wakepy import keep  # Imported here so that the window opens no later for it.

        dbus_adapter = None
        if sys.platform == "linux":
            from app.live.awake_dbus import NonCollectingAdapter

            dbus_adapter = NonCollectingAdapter
        with keep.presenting(on_fail="pass", dbus_adapter=dbus_adapter):
            release.wait()
