"""The host's end of the protocol, over TCP or a serial port."""

import fcntl
import os
import select
import socket
import termios
import time
import tty

from postman_robot.nomad.addresses import host_and_port
from postman_robot.nomad.frames import Frame, FrameParser, Opcode
from postman_robot.nomad.state import GREETING, MASK_BYTES, Model, State

DEFAULT_BAUD = 38400
BAUDS = (4800, 9600, 19200, 38400)
CONNECT_S, REPLY_S, ATTEMPTS = 2.0, 0.4, 3


class Client:
    """One connection. Every failure is an OSError, after which a new client is needed."""

    def __init__(self, address: str, model: Model, baud: int = DEFAULT_BAUD) -> None:
        self._model = model
        serial = address.startswith("/")
        self._fd = os.open(address, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK) if serial else -1
        try:
            if serial:
                _claim_port(self._fd, baud)
            else:
                self._connect(address)
            if model.turret:
                self.request(Opcode.CT, model.mask.to_bytes(MASK_BYTES, "little"))
        except BaseException:
            self.close()
            raise

    def request(self, opcode: Opcode, payload: bytes = b"", patience_s: float = REPLY_S) -> State:
        """Send a command that is safe to repeat, again if need be, and return the robot's state."""
        for _ in range(ATTEMPTS):
            self._read(time.monotonic())  # a late reply to an earlier request
            os.write(self._fd, Frame(opcode, payload).encode())
            try:
                return self._reply(time.monotonic() + patience_s)
            except ValueError as error:
                cause = error
        raise ConnectionError(f"'{opcode.name.lower()}' failed {ATTEMPTS} times: {cause}")

    def close(self) -> None:
        """Hang up. The protocol has no goodbye."""
        if self._fd >= 0:
            os.close(self._fd)
            self._fd = -1

    def _connect(self, address: str) -> None:
        with socket.create_connection(host_and_port(address), CONNECT_S) as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._fd = connection.detach()
        deadline, awaited = time.monotonic() + CONNECT_S, len(GREETING) * self._model.turret
        while awaited > 0:
            if not (data := self._read(deadline)):
                raise TimeoutError("no greeting: is the robot a Scout, or in use by another host?")
            awaited -= len(data)

    def _reply(self, deadline: float) -> State:
        parser, cause = FrameParser(), "no reply"
        while data := self._read(deadline):
            frames = parser.feed(data)
            if whole := [frame for frame in frames if frame]:
                if whole[-1].opcode == Opcode.NAK:
                    raise ValueError("the robot refused it (NAK)")
                return State.decode(whole[-1].payload, self._model)
            if frames and not parser.unread:
                raise ValueError("the reply has a bad checksum")
            cause = "the reply is garbled; check the baud rate"
            if time.monotonic() > deadline:
                break
        raise ValueError(cause)

    def _read(self, deadline: float) -> bytes:
        """Return what has come by the deadline."""
        if not select.select([self._fd], [], [], max(0.0, deadline - time.monotonic()))[0]:
            return b""
        if not (data := os.read(self._fd, 4096)):
            raise ConnectionError("the robot hung up")
        return data


def _claim_port(fd: int, baud: int) -> None:
    """Set raw 8N1 with no flow control, and keep a second driver off the port."""
    try:
        fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        tty.setraw(fd)
        mode = termios.tcgetattr(fd)
        mode[tty.IFLAG] = 0
        mode[tty.CFLAG] = termios.CS8 | termios.CREAD | termios.CLOCAL
        mode[tty.ISPEED] = mode[tty.OSPEED] = getattr(termios, f"B{baud}")
        termios.tcsetattr(fd, termios.TCSAFLUSH, mode)
    except BlockingIOError:
        raise OSError("another program has the port") from None
    except termios.error:
        raise OSError("not a serial port") from None
