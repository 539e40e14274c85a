"""Keeps sockets that a library has opened off the network. liblsl has no setting for where it listens."""

import os
import socket
import sys
from contextlib import suppress

IP_BOUND_IF = 25
"""From macOS's netinet/in.h."""


def confine_to_loopback(ports: set[int]) -> None:
    """Tie this process's sockets on `ports` to the loopback device. Raises `OSError` if any port is left open."""
    confined = set()
    for descriptor in map(int, os.listdir("/dev/fd")):
        # Most descriptors are no sockets. Working on a copy leaves the original, and whether it blocks, as it was.
        with suppress(OSError), socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as copy:
            address = copy.getsockname()
            port = address[1] if isinstance(address, tuple) else None
            if port in ports:
                _bind_to_loopback_device(copy)
                confined.add(port)
    if confined != ports:
        raise OSError("A socket is still open to the network.")


def _bind_to_loopback_device(opened: socket.socket) -> None:
    if sys.platform == "linux":
        opened.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
    else:
        opened.setsockopt(socket.IPPROTO_IP, IP_BOUND_IF, socket.if_nametoindex("lo0"))
