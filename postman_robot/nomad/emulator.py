"""The robot's end of the protocol, over the built-in simulator."""

import dataclasses
import math
from collections.abc import Callable

import numpy as np

from postman_robot.nomad.calibration import TOP_RATES, Calibration, model_of
from postman_robot.nomad.frames import (
    END_OF_ORDER,
    FULL_TURN,
    S16_LIMIT,
    UNIT_M,
    UNIT_RAD,
    Frame,
    Opcode,
    pack_s16,
    signed_angle,
    unpack_s16,
    unpack_u16,
)
from postman_robot.nomad.state import (
    BATTERY_HIGH,
    CHARGING,
    MASK_BYTES,
    PLUGGED_IN,
    RING,
    State,
    pack_bumpers,
    pack_ir,
)
from postman_robot.sensing.pose import compose, relative
from postman_robot.simulation.base import SimulatedBase

NAK = Frame(Opcode.NAK)
UNSUPPORTED_FIELDS = 0x3E01 << 40  # the laser and the pose attachments
MOVE_GAIN, ARRIVED = 2.0, 0.4  # of a relative move: per second, and in the wire's units
TURRET_ONLY = (Opcode.CT, Opcode.CONF_IR, Opcode.GET_IR)


class Emulator:
    """A Nomad 200, or a Scout if the base has no IR. Its time passes only in `step`.

    Where a real robot's ways are unknown it does what is hardest on a driver: it starts with no
    command timeout, drives on when the host hangs up, and lets x and y wrap round.
    """

    def __init__(self, base: SimulatedBase, calibration: Calibration | None = None) -> None:
        self.base, self.model = base, model_of(base.robot)
        self.volts, self.charging = 12.6, False
        self._calibration = calibration or Calibration()
        self.mask, self.timeout_s, self._heard_at = self.model.mask, 0, base.time
        self._rates = np.zeros(3)
        self._left = np.full(3, math.nan)  # of a relative move, on each axis that is making one
        self._speeds = np.array(TOP_RATES if self.model.turret else TOP_RATES[:1] * 3, float)
        self._pose, self._turret_lead, self._turret_rate = (0.0, 0.0, 0.0), 0.0, 0.0
        self._bumper_zero = 0.0  # where bumper 0 is, in the frame of the odometry
        self._ranges = np.full(base.robot.beams, math.inf)
        self._firing = {"sonar": set(range(RING)), "ir": set(range(RING))}
        self._waiting: Callable[[], Frame | None] | None = None
        self._listen()

    def respond(self, request: Frame | None) -> Frame | None:
        """Obey a request, or refuse a damaged one. The reply to `zr` or `ws` comes from `step`."""
        if request is None or (request.opcode in TURRET_ONLY and not self.model.turret):
            return NAK
        self._heard_at, self._waiting = self.base.time, None
        opcode, payload = request
        match opcode, len(payload):
            case Opcode.VM, 6:
                self._move(rates=unpack_s16(payload))
            case Opcode.PR, 6:
                self._move(left=unpack_s16(payload))
            case Opcode.ST | Opcode.LP, 0:
                self._move()
            case Opcode.SP, 6:
                self._speeds = np.array(unpack_u16(payload), float)
            case Opcode.CT, size if size == MASK_BYTES:
                if (mask := int.from_bytes(payload, "little")) & UNSUPPORTED_FIELDS:
                    return NAK
                self.mask = mask
            case Opcode.DP, 4:
                x, y = unpack_s16(payload)
                self._pose = (x * UNIT_M, y * UNIT_M, self._pose[2])
            case Opcode.DA, 4:
                steering, turret = unpack_s16(payload)
                self._bumper_zero += steering * UNIT_RAD - self._pose[2]
                self._pose = (*self._pose[:2], steering * UNIT_RAD)
                self._turret_lead = turret - steering
            case Opcode.CONF_TM, 1:
                self.timeout_s = payload[0]
            case Opcode.CONF_SN | Opcode.CONF_IR, 17:
                order = payload[1:].split(bytes([END_OF_ORDER]))[0]
                self._firing["sonar" if opcode == Opcode.CONF_SN else "ir"] = set(order)
            case Opcode.ZR, 0:
                return self._zero()
            case Opcode.WS, 4:
                return self._wait(np.array(list(payload[:3]), bool), payload[3])
            case (Opcode.GS, 0) | (Opcode.AC, 6):
                pass  # the profile sets the accelerations
            case _, 0:
                return self._part(opcode)
            case _:
                return NAK
        return self._reply(opcode)

    def step(self) -> Frame | None:
        """Advance one control period, and return a reply that was waiting for it."""
        base, period = self.base, self.base.robot.period_s
        if (
            self.timeout_s
            and not self._waiting
            and base.time - self._heard_at > self.timeout_s - 1e-6
        ):
            self._move()
        homing = np.clip(MOVE_GAIN * self._left, -self._speeds, self._speeds)
        rates = np.where(np.isnan(self._left), self._rates, homing)
        before = base.odometry
        base.step(*self._calibration.velocity(self.model, tuple(rates.tolist())))
        moved = relative(before, base.odometry)
        self._pose = compose(self._pose, moved)
        if self.model.turret:  # it follows the steering's own lag, plus the difference asked for
            self._turret_rate = rates[2] - rates[1]
            self._turret_lead += self._turret_rate * period
            turned = moved[2] / UNIT_RAD
            self._left -= (moved[0] / UNIT_M, turned, turned + self._turret_rate * period)
        else:
            wheels = (
                moved[0] + side * moved[2] * self._calibration.track_m / 2 for side in (1, -1)
            )
            self._left -= (*(wheel / UNIT_M for wheel in wheels), self._left[2])
        if not (np.abs(self._left) > ARRIVED).any():
            self._left[:] = math.nan
        self._listen()
        if self._waiting and (reply := self._waiting()):
            self._waiting = None
            return reply
        return None

    @property
    def state(self) -> State:
        """What the robot would report now."""
        base, calibration = self.base, self._calibration
        x, y, heading = self._pose
        steering = round(heading / UNIT_RAD)
        turret = steering + round(self._turret_lead)
        position = (round(math.remainder(metres / UNIT_M, 2 * S16_LIMIT)) for metres in (x, y))
        first, second, third = calibration.rates(self.model, *base.velocity)
        third = min(max(third + round(self._turret_rate), -S16_LIMIT), S16_LIMIT)
        status = sum(1 << axis for axis, rate in enumerate((first, second, third)) if rate)
        if not self.model.turret:
            status |= BATTERY_HIGH | self.charging * (PLUGGED_IN | CHARGING)
        facing = (heading - self._bumper_zero) / math.tau if self.model.turret else 0
        pressed = np.roll(base.bumpers, round(facing * len(base.bumpers)))
        voltage = calibration.voltage_byte(self.volts)
        state = State(
            bumpers=sum(1 << int(bit) for bit in np.flatnonzero(pressed)),
            pose=(*position, steering % FULL_TURN, turret % FULL_TURN),
            velocity=(first, second, third),
            status=status,
            time_ms=round(base.time * 1000) % 2**32,
            cpu_voltage=255,
            motor_voltage=voltage,
        )
        for ring in base.robot.sensors:
            counts = calibration.counts(ring, self._ranges[base.robot.ring_slices[ring.name]])
            state = dataclasses.replace(state, **{ring.kind: counts})  # type: ignore[arg-type]
        return state

    def _listen(self) -> None:
        """Hold each sensor's last reading. The turret's angle counts to the nearest sensor."""
        shift = round(self._turret_lead / FULL_TURN * RING)
        for ring in self.base.robot.sensors:
            where = self.base.robot.ring_slices[ring.name]
            fresh = np.roll(self.base.ranges[where], -shift)
            firing = np.array([i in self._firing[ring.kind] for i in range(RING)])
            np.copyto(self._ranges[where], fresh, where=firing & ~np.isnan(fresh))

    def _move(
        self, rates: tuple[float, ...] = (0, 0, 0), left: tuple[float, ...] = (math.nan,) * 3
    ) -> None:
        self._rates, self._left = np.array(rates, float), np.array(left, float)

    def _wait(self, axes: np.ndarray, seconds: float) -> Frame | None:
        until = self.base.time + seconds

        def reply() -> Frame | None:
            moving = (
                ~np.isnan(self._left) | (self._rates != 0) | (np.array(self.state.velocity) != 0)
            )
            busy = (moving & axes).any() and self.base.time < until
            return None if busy else self._reply(Opcode.WS)

        self._waiting = reply
        return None

    def _zero(self) -> Frame | None:
        steering = signed_angle((self._bumper_zero - self._pose[2]) / UNIT_RAD) * self.model.turret
        self._move(left=(0, steering, steering - signed_angle(self._turret_lead)))

        def reply() -> Frame | None:
            if not np.isnan(self._left).all():
                return None
            self._pose, self._turret_lead, self._bumper_zero = (0.0, 0.0, 0.0), 0.0, 0.0
            return self._reply(Opcode.ZR)

        self._waiting = reply
        return None

    def _reply(self, opcode: int) -> Frame:
        return Frame(opcode, self.state.encode(self.model, self.mask))

    def _part(self, opcode: int) -> Frame:
        state = self.state
        time = state.time_ms.to_bytes(4, "little")
        parts: dict[int, bytes] = {
            Opcode.GET_IR: pack_ir(list(state.ir)) + time,
            Opcode.GET_SN: bytes(state.sonar) + time,
            Opcode.GET_RC: pack_s16(*state.pose),
            Opcode.GET_RV: pack_s16(*state.velocity),
            Opcode.GET_BP: pack_bumpers(state.bumpers, self.model) + time,
        }
        return Frame(opcode, parts[opcode]) if opcode in parts else NAK
