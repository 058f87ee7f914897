"""Frames, the same both ways: `01, length, opcode, payload, checksum, 5C`."""

import math
import struct
from enum import IntEnum
from typing import NamedTuple

START, END = 0x01, 0x5C
MAX_LENGTH = 255  # only laser data, which we never ask for, is longer
S16_LIMIT = 0x7FFF
INCH_M = 0.0254
UNIT_M, UNIT_RAD = INCH_M / 10, math.radians(0.1)  # lengths and angles on the wire
FULL_TURN = 3600
END_OF_ORDER = 255


class Opcode(IntEnum):
    """The commands, by the vendor's names."""

    AC = 1
    SP = 2
    PR = 3
    VM = 5
    CT = 6
    GS = 7
    NAK = 8
    ST = 9
    LP = 10
    DP = 12
    ZR = 13
    CONF_IR = 14
    CONF_SN = 15
    CONF_TM = 18
    GET_IR = 19
    GET_SN = 20
    GET_RC = 21
    GET_RV = 22
    GET_BP = 27
    DA = 30
    WS = 31


class Frame(NamedTuple):
    """A request or a reply."""

    opcode: int
    payload: bytes = b""

    def encode(self) -> bytes:
        """Return the bytes to send."""
        head = struct.pack("<BHB", START, len(self.payload) + 2, self.opcode) + self.payload
        return head + bytes([sum(head) % 256, END])


class FrameParser:
    """Finds frames in a stream, however it is cut up, and skips whatever lies between them."""

    def __init__(self) -> None:
        self.unread = bytearray()

    def feed(self, data: bytes) -> list[Frame | None]:
        """Return the frames that `data` completes, with None for each that fails its checksum."""
        unread, frames = self.unread, list[Frame | None]()
        unread += data
        while True:
            start = unread.find(START)
            del unread[: start if start >= 0 else None]
            if len(unread) < 3:
                return frames
            length = int.from_bytes(unread[1:3], "little")
            if 2 <= length <= MAX_LENGTH:
                if len(unread) < length + 4:
                    return frames
                if unread[length + 3] == END:
                    if sum(unread[: length + 2]) % 256 == unread[length + 2]:
                        frames.append(Frame(unread[3], bytes(unread[4 : length + 2])))
                        del unread[: length + 4]
                        continue
                    frames.append(None)
            del unread[0]  # nothing is escaped, so the true start may lie within


def pack_s16(*values: int) -> bytes:
    """Encode as sign and magnitude, which is not two's complement."""
    if any(abs(value) > S16_LIMIT for value in values):
        raise ValueError(f"{values} must lie within {S16_LIMIT} of zero")
    return pack_u16(*(abs(value) | (value < 0) << 15 for value in values))


def unpack_s16(data: bytes) -> tuple[int, ...]:
    """The inverse of `pack_s16`."""
    return tuple(-(word & S16_LIMIT) if word >> 15 else word for word in unpack_u16(data))


def pack_u16(*values: int) -> bytes:
    """Encode with the low byte first."""
    return struct.pack(f"<{len(values)}H", *values)


def unpack_u16(data: bytes) -> tuple[int, ...]:
    """The inverse of `pack_u16`."""
    return struct.unpack(f"<{len(data) // 2}H", data)


def firing_order(setting: int, sensors: range | list[int]) -> bytes:
    """Make the payload of `conf_sn` or `conf_ir`, whose setting is an interval or a history."""
    return bytes([setting, *sensors, END_OF_ORDER]).ljust(17, b"\0")[:17]


def signed_angle(units: float) -> float:
    """Bring an angle on the wire within half a turn of zero."""
    return math.remainder(units, FULL_TURN)
