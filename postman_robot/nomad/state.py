"""The state that a robot sends in reply to nearly every command, in the wire's units."""

import math
import struct
from dataclasses import dataclass
from typing import NamedTuple

from postman_robot.nomad.frames import pack_s16, unpack_s16

RING = 16
NO_ECHO, IR_CLEAR = 255, 15
BATTERY_HIGH, PLUGGED_IN, CHARGING, EMERGENCY_STOP = 8, 16, 32, 64  # in a Scout's status

# A mask, read as one number with its first byte lowest, has these bits.
_IR_BIT, _SONAR_BIT, _BUMPER_BIT, _MOTION_BIT, COMPASS_BIT = 0, 16, 32, 33, 48
MASK_BYTES = 7
EVERY_FIELD = (1 << 40) - 1  # bar the laser and the compass, whose bits the greeting swaps


class Model(NamedTuple):
    """A kind of robot. One with a turret also has IR, a greeting and a mask that can be set."""

    name: str
    turret: bool
    mask: int


NOMAD_200 = Model("nomad200", True, EVERY_FIELD)
SCOUT = Model("scout", False, EVERY_FIELD & ~0xFFFF | 1 << COMPASS_BIT)
MODELS = {model.name: model for model in (NOMAD_200, SCOUT)}
GREETING = bytes.fromhex("FF FF FF FF FF 01 00 33 00 00 00")


@dataclass(frozen=True)
class State:
    """`pose` is x, y, steering and turret. `velocity` has an entry for each axis of `vm`."""

    ir: tuple[int, ...] = (IR_CLEAR,) * RING
    sonar: tuple[int, ...] = (NO_ECHO,) * RING
    bumpers: int = 0
    pose: tuple[int, ...] = (0, 0, 0, 0)
    velocity: tuple[int, ...] = (0, 0, 0)
    status: int = 0
    time_ms: int = 0
    cpu_voltage: int = 0
    motor_voltage: int = 0

    def seconds_since(self, earlier: "State") -> float:
        """Read the robot's clock, which wraps round after 49 days. A restart gives less than 0."""
        return math.remainder(self.time_ms - earlier.time_ms, 2**32) / 1000

    def encode(self, model: Model, mask: int) -> bytes:
        """Return the payload with the fields that `mask` turns on."""
        motion = (*self.pose, *self.velocity)
        return b"".join(
            [
                pack_ir([self.ir[i] for i in _enabled(mask, _IR_BIT, RING)]),
                bytes(self.sonar[i] for i in _enabled(mask, _SONAR_BIT, RING)),
                pack_bumpers(self.bumpers, model) * (mask >> _BUMPER_BIT & 1),
                pack_s16(*(motion[i] for i in _enabled(mask, _MOTION_BIT, 7))),
                pack_s16(0) * (mask >> COMPASS_BIT & 1),
                struct.pack(
                    "<BIBB", self.status, self.time_ms, self.cpu_voltage, self.motor_voltage
                ),
            ]
        )

    @classmethod
    def decode(cls, payload: bytes, model: Model) -> "State":
        """Read a payload shaped by the model's own mask. A wrong size is a ValueError."""
        size = len(cls().encode(model, model.mask))
        if len(payload) != size:
            raise ValueError(f"a {model.name} sends {size} bytes of state, not {len(payload)}")
        ir = cls.ir
        if model.turret:
            ir = tuple(byte >> shift & 0xF for byte in payload[: RING // 2] for shift in (0, 4))
            payload = payload[RING // 2 :]
        bumpers = int.from_bytes(payload[RING : RING + 3], "big" if model.turret else "little")
        motion = unpack_s16(payload[RING + 3 : RING + 17])
        tail = struct.unpack("<BIBB", payload[-7:])
        return cls(ir, tuple(payload[:RING]), bumpers, motion[:4], motion[4:], *tail)


def pack_ir(counts: list[int]) -> bytes:
    """Pack two readings to a byte, the low half first."""
    packed = sum(count << 4 * i for i, count in enumerate(counts))
    return packed.to_bytes((len(counts) + 1) // 2, "little")


def pack_bumpers(bits: int, model: Model) -> bytes:
    """The two models send these bytes in opposite orders."""
    return bits.to_bytes(3, "big" if model.turret else "little")


def _enabled(mask: int, first_bit: int, count: int) -> list[int]:
    return [i for i in range(count) if mask >> first_bit + i & 1]
