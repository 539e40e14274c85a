"""Keeps sockets that a library has opened off the network. liblsl has no setting for where it listens."""

import socket
import sys
from contextlib import suppress
from pathlib import Path

IP_BOUND_IF = 25
"""From macOS's netinet/in.h."""


def confine_to_loopback(ports: set[int]) -> None:
    """Tie this process's sockets on `ports` to the loopback device. Raises `OSError` if any port is left open."""
    confined = set()
    for descriptor in open_sockets():
        # Working on a copy leaves the original, and whether it blocks, as it was.
        with suppress(OSError), socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as copy:
            address = copy.getsockname()
            port = address[1] if isinstance(address, tuple) else None
            if port in ports:
                _bind_to_loopback_device(copy)
                confined.add(port)
    if confined != ports:
        raise OSError("A socket is still open to the network.")


def open_sockets() -> list[int]:
    """The descriptors of this process's sockets. `socket.fromfd` would refuse any other, and leave its copy open."""
    return [int(path.name) for path in Path("/dev/fd").iterdir() if path.is_socket()]


def _bind_to_loopback_device(opened: socket.socket) -> None:
    if sys.platform == "linux":
        opened.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
    else:
        opened.setsockopt(socket.IPPROTO_IP, IP_BOUND_IF, socket.if_nametoindex("lo0"))
