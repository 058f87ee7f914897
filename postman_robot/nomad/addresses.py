"""Where a robot is: a host, `host:port`, or the absolute path of a serial port."""

import socket
from pathlib import Path
from urllib.parse import urlsplit

LOOPBACK, DEFAULT_PORT = "127.0.0.1", 65001


def host_and_port(address: str) -> tuple[str, int]:
    """Split `host` or `host:port`. Anything else is a ValueError."""
    try:
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.netloc == address and parts.hostname.encode("idna"):
            return parts.hostname, DEFAULT_PORT if parts.port is None else parts.port
    except ValueError:
        pass
    raise ValueError(f"'{address}' is not a host, host:port or a serial port like /dev/ttyUSB0")


def emulator_place(address: str) -> int | Path:
    """Return the port or the path at which an emulator serves `address`.

    Any other host, or a real serial port, is refused: a real robot may be there.
    """
    if address.startswith("/"):
        path = Path(address)
        if path.exists() and not (path.is_symlink() and path.resolve().parent == Path("/dev/pts")):
            raise FileExistsError(f"{path} exists; give the emulator a new path for its terminal")
        return path
    host, port = host_and_port(address)
    if host != LOOPBACK or not port:
        raise OSError(f"the emulator serves only {LOOPBACK}:PORT or a path, not '{address}'")
    return port


def free_address() -> str:
    """Return a loopback address that nothing serves."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        return f"{LOOPBACK}:{probe.getsockname()[1]}"
