"""This machine's addresses, and listening on them."""

import errno
import ipaddress
import socket

import ifaddr

from grabcat.runtime.errors import InputError


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def lan_address() -> str | None:
    """The IPv4 address that others nearby most likely reach."""
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4)
    usable = [str(ip) for ip in found if not str(ip).startswith(("127.", "169.254."))]
    # Home and school networks use 192.168 and 10; 172 is more often a container's bridge.
    return min(
        usable, key=lambda ip: (not ip.startswith("192.168."), ip[:4] == "172."), default=None
    )


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = lan_address() or "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another GrabCat. Choose one with --port."
            ) from error
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error
    # asyncio sets this only on sockets that it made; without it each answer can stall for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
