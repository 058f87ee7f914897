"""An emulator behind a loopback port or a pseudo-terminal."""

import contextlib
import os
import select
import socket
import threading
import tty
from pathlib import Path

from postman_robot.nomad.addresses import LOOPBACK
from postman_robot.nomad.emulator import Emulator
from postman_robot.nomad.frames import Frame, FrameParser
from postman_robot.nomad.state import COMPASS_BIT, EVERY_FIELD, GREETING

PAUSE_S = 0.05  # of silence, after which a part of a frame is dropped


class EmulatorServer:
    """Answers one host at a time, from a thread. A new connection replaces the last.

    `where` is a TCP port (0 for any that is free), or a path to link to a pseudo-terminal. With
    `plugged` off, as with a cable pulled out, nothing passes and nobody is told.
    """

    def __init__(self, emulator: Emulator, where: int | Path = 0) -> None:
        self.emulator, self.plugged = emulator, True
        self._lock, self._closing = threading.Lock(), False
        self._line: int | None = None
        self._listener: socket.socket | None = None
        if isinstance(where, Path):
            self._line, self._terminal = os.openpty()  # ours stays open, so hosts may come and go
            tty.setraw(self._terminal)
            os.set_blocking(self._line, False)
            if where.is_symlink():
                where.unlink()  # left by an emulator that was killed
            where.symlink_to(os.ttyname(self._terminal))
            self.address = str(where.absolute())
        else:
            self._listener = socket.create_server((LOOPBACK, where))
            self.address = f"{LOOPBACK}:{self._listener.getsockname()[1]}"
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def step(self) -> None:
        """Advance the robot one control period."""
        with self._lock:
            self._send(self.emulator.step())

    def close(self) -> None:
        """Stop serving."""
        self._closing = True
        self._thread.join()
        self._hang_up()
        if self._listener:
            self._listener.close()
        else:
            os.close(self._terminal)
            Path(self.address).unlink(missing_ok=True)

    def _serve(self) -> None:
        parser = FrameParser()
        while not self._closing:
            sources = [source for source in (self._line, self._listener) if source is not None]
            ready = select.select(sources, [], [], PAUSE_S)[0]
            with self._lock:
                if self._line in ready:
                    for request in parser.feed(self._receive()):
                        self._send(self.emulator.respond(request))
                    continue
                parser = FrameParser()
                if self._listener and ready:
                    self._greet(self._listener.accept()[0])

    def _greet(self, connection: socket.socket) -> None:
        self._hang_up()
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.setblocking(False)
        self._line = connection.detach()
        if self.emulator.model.turret:
            self.emulator.mask = EVERY_FIELD | 1 << COMPASS_BIT
            self._write(GREETING)

    def _receive(self) -> bytes:
        try:
            data = os.read(self._line or -1, 4096)
        except ConnectionError:
            data = b""
        if not data:
            self._hang_up()
        return data if self.plugged else b""

    def _send(self, reply: Frame | None) -> None:
        if reply:
            self._write(reply.encode())

    def _write(self, data: bytes) -> None:
        if self.plugged and self._line is not None:
            # A host that has gone, or does not read, loses its reply.
            with contextlib.suppress(ConnectionError, BlockingIOError):
                os.write(self._line, data)

    def _hang_up(self) -> None:
        if self._line is not None:
            os.close(self._line)
            self._line = None
