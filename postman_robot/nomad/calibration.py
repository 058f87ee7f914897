"""What the wire's numbers mean, where the sources are unsure. Each value is a driver parameter."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from postman_robot.nomad.frames import INCH_M, UNIT_M, UNIT_RAD, signed_angle
from postman_robot.nomad.state import IR_CLEAR, MODELS, NO_ECHO, NOMAD_200, RING, SCOUT, Model
from postman_robot.site import RobotProfile, SensorRing

TURRET_GAIN = 2.0  # per second, toward the direction of travel
TOP_RATES = (200, 450, 450)  # of a Nomad 200's axes, within what every source allows
TOP_WHEEL_RATE = 393  # of a Scout: 1 m/s


@dataclass(frozen=True)
class Calibration:
    """`ir_table_m` has the distance for each IR count but the last, which means nothing seen."""

    ir_table_m: Sequence[float] = tuple(round(0.04 * count, 2) for count in range(IR_CLEAR))
    sonar_no_echo_in: int = NO_ECHO
    full_scale_v: float = 12.85
    bumper_offset_deg: float = 0.0
    track_m: float = 0.345
    left_wheel_first: bool = False

    def metres(self, ring: SensorRing, counts: tuple[int, ...]) -> NDArray[np.float64]:
        """Read a ring, with -inf for too near and +inf for nothing in reach."""
        raw = np.array(counts)
        if ring.kind == "ir":
            metres = np.append(self.ir_table_m, math.inf)[raw]
        else:
            metres = np.where(raw < self.sonar_no_echo_in, raw * INCH_M, math.inf)
        return np.select([metres < ring.min_m, metres > ring.max_m], [-math.inf, math.inf], metres)

    def counts(self, ring: SensorRing, metres: NDArray[np.float64]) -> tuple[int, ...]:
        """The inverse of `metres`."""
        if ring.kind == "ir":
            nearest = np.abs(np.clip(metres, 0, 9)[:, None] - self.ir_table_m).argmin(axis=1)
            raw = np.where(metres == math.inf, IR_CLEAR, nearest)
        else:
            least = max(math.ceil(ring.min_m / INCH_M), 1)
            raw = np.clip(np.round(metres / INCH_M), least - (metres < ring.min_m), NO_ECHO)
        return tuple(raw.astype(int).tolist())

    def volts(self, raw: int) -> float:
        """Read the motor battery's byte."""
        return (2 + 3 * raw / 255) * self.full_scale_v / 5

    def voltage_byte(self, volts: float) -> int:
        """The inverse of `volts`."""
        return min(max(round((volts * 5 / self.full_scale_v - 2) * 255 / 3), 0), 255)

    def rates(self, model: Model, v: float, w: float, turret_lead: int = 0) -> tuple[int, ...]:
        """Return the arguments of `vm`, slowed alike to keep the curve if one is past its limit.

        While the robot moves, a turret that leads the steering by `turret_lead` is brought back.
        """
        if not math.isfinite(v + w) or v == w == 0:
            return (0, 0, 0)
        if model.turret:
            wanted, limits = [v / UNIT_M, w / UNIT_RAD], TOP_RATES[:2]
        else:
            wheels = [(v + side * w * self.track_m / 2) / UNIT_M for side in (1, -1)]
            wanted, limits = wheels[:: self._wheel_order], (TOP_WHEEL_RATE,) * 2
        excess = max(1, *(abs(rate) / limit for rate, limit in zip(wanted, limits, strict=True)))
        first, second = (round(rate / excess) for rate in wanted)
        turret = round(second - TURRET_GAIN * signed_angle(turret_lead)) if model.turret else 0
        return first, second, min(max(turret, -TOP_RATES[2]), TOP_RATES[2])

    def velocity(self, model: Model, rates: tuple[float, ...]) -> tuple[float, float]:
        """The inverse of `rates`: m/s ahead and rad/s counter-clockwise."""
        if model.turret:
            return rates[0] * UNIT_M, rates[1] * UNIT_RAD
        right, left = rates[:2][:: self._wheel_order]
        return (right + left) / 2 * UNIT_M, (right - left) * UNIT_M / self.track_m

    @property
    def _wheel_order(self) -> int:
        return -1 if self.left_wheel_first else 1


def model_of(robot: RobotProfile, name: str = "") -> Model:
    """Return the model `name`, or by default the one with the profile's rings.

    A profile that the model cannot serve is a ValueError.
    """
    kinds = [ring.kind for ring in robot.sensors]
    model = MODELS[name] if name else NOMAD_200 if "ir" in kinds else SCOUT
    fitted = ("sonar", "ir") if model.turret else ("sonar",)
    for ring in robot.sensors:
        even = np.allclose(ring.angles, np.arange(ring.count) * math.tau / RING)
        if ring.kind not in fitted or ring.count != RING or not even:
            raise ValueError(
                f"the profile '{robot.name}' does not fit a Nomad: its '{ring.name}' is not a "
                f"ring of {RING} {' or '.join(fitted)} sensors that starts straight ahead"
            )
    if robot.bumpers > 24:
        raise ValueError(f"the profile '{robot.name}' has more than a Nomad's 24 bumper bits")
    return model
