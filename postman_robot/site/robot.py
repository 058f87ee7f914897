"""Robot profiles: body, speeds and sensors, in SI units and radians."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from postman_robot.site import schema
from postman_robot.site.document import Document
from postman_robot.site.schema import number
from postman_robot.site.shipped import file_or_shipped

DEFAULT_ROBOT = "nomad200"
WALL_MARGIN_M = 0.1

_RING = schema.keys(
    {
        "kind": schema.choice("sonar", "ir", "lidar"),
        "count": number(1, 4096, whole=True),
        "min_m": number(0, 100),
        "max_m": number(0.01, 100),
    },
    {
        "first_deg": number(-360, 360),
        "step_deg": number(-360, 360),
        "cone_deg": number(0, 90),
        "ring_radius_m": number(0, 2),
        "sweep_s": number(0, 2),
        "noise_m": number(0, 1),
        "noise_fraction": number(0, 1),
        "fault_rate": number(0, 0.5),
        "levels": number(2, 65536, whole=True),
        "mount": schema.numbers(("x", "y", "yaw")),
    },
)
_SCHEMA = schema.keys(
    {
        "radius_m": number(0.03, 2),
        "max_speed_m_s": number(0.01, 3),
        "max_turn_deg_s": number(1, 720),
        "sensors": {str: _RING},
    },
    {
        "version": schema.version(1),
        "acceleration_m_s2": number(0.05, 20),
        "turn_acceleration_deg_s2": number(5, 3600),
        "control_hz": number(5, 50),
        "command_delay_s": number(0, 0.5),
        "bumpers": number(0, 64, whole=True),
        "odometry": schema.keys(
            {}, {"scale_error": number(0, 0.2), "heading_bias_deg_m": number(0, 10)}
        ),
        "stamped_cmd_vel": schema.flag,
        "battery_curve": [schema.numbers(("volts", "percent"))],
    },
)


@dataclass(frozen=True)
class SensorRing:
    """Evenly spaced beams that look outward from a circle round the robot's centre.

    `name` is also the ring's topic. Ranges count from the circle. All beams fire once in `sweep_s`,
    sonars in turn; 0 means every cycle. `levels` is 0 for a continuous reading. `mount` is the pose
    of a real lidar on the base, from which its scans are moved to the centre.
    """

    name: str
    kind: str
    count: int
    min_m: float
    max_m: float
    first_angle: float
    angle_step: float
    cone: float
    ring_radius_m: float = 0.0
    sweep_s: float = 0.0
    noise_m: float = 0.0
    noise_fraction: float = 0.0
    fault_rate: float = 0.0
    levels: int = 0
    mount: tuple[float, float, float] = (0.0, 0.0, 0.0)

    @property
    def angles(self) -> NDArray[np.float64]:
        """The direction of each beam, counter-clockwise from straight ahead."""
        return self.first_angle + self.angle_step * np.arange(self.count, dtype=float)


@dataclass(frozen=True)
class RobotProfile:
    """A round robot that turns on the spot. Bumper i faces i / bumpers of a turn from ahead."""

    name: str
    radius_m: float
    max_speed: float
    max_turn_rate: float
    acceleration: float
    turn_acceleration: float
    sensors: tuple[SensorRing, ...]
    control_hz: float = 10.0
    command_delay_s: float = 0.1
    bumpers: int = 0
    odometry_scale_error: float = 0.01
    odometry_heading_bias: float = math.radians(0.3)  # per metre driven
    stamped_cmd_vel: bool = False
    battery_curve: tuple[tuple[float, float], ...] = ()  # (volts, percent), rising

    @property
    def period_s(self) -> float:
        """The length of a control cycle."""
        return 1 / self.control_hz

    @property
    def passable_m(self) -> float:
        """The least clearance of floor that routes and places may use."""
        return self.radius_m + WALL_MARGIN_M

    @property
    def beams(self) -> int:
        """How many beams all rings have together."""
        return sum(ring.count for ring in self.sensors)

    def pressed_by(self, bearings: Iterable[float]) -> NDArray[np.bool_]:
        """Return which bumpers are pressed by touches in these directions from straight ahead."""
        pressed = np.zeros(self.bumpers, bool)
        for bearing in bearings if self.bumpers else ():
            pressed[round(bearing / math.tau * self.bumpers) % self.bumpers] = True
        return pressed

    @cached_property
    def ring_slices(self) -> dict[str, slice]:
        """Where each ring lies in a flat array of all beams."""
        ends = np.cumsum([ring.count for ring in self.sensors]).tolist()
        return {
            r.name: slice(end - r.count, end) for r, end in zip(self.sensors, ends, strict=True)
        }


def load_robot(name: str | Path | None = None) -> RobotProfile:
    """Read a profile file, or a shipped profile by name; the default is the Nomad 200."""
    document = Document(file_or_shipped(name or DEFAULT_ROBOT, "robots"))
    raw = document.checked(_SCHEMA)
    rings = tuple(_ring(document, *item) for item in raw["sensors"].items())
    if not rings:
        raise document.error(["sensors"], "the robot needs at least one sensor")
    if outside := [ring.name for ring in rings if ring.ring_radius_m > raw["radius_m"]]:
        raise document.error(["sensors", outside[0], "ring_radius_m"], "exceeds radius_m")
    curve = tuple(sorted(raw.get("battery_curve", ())))
    percents = [percent for _, percent in curve]
    if len(curve) == 1 or [0, *percents, 100] != sorted([0, *percents, 100]):
        raise document.error(["battery_curve"], "needs two or more points that rise from 0 to 100")
    odometry = raw.get("odometry", {})
    same_name = ("control_hz", "command_delay_s", "bumpers", "stamped_cmd_vel")
    return RobotProfile(
        name=document.path.stem,
        radius_m=raw["radius_m"],
        max_speed=raw["max_speed_m_s"],
        max_turn_rate=math.radians(raw["max_turn_deg_s"]),
        acceleration=raw.get("acceleration_m_s2", 0.5),
        turn_acceleration=math.radians(raw.get("turn_acceleration_deg_s2", 90)),
        sensors=rings,
        odometry_scale_error=odometry.get("scale_error", 0.01),
        odometry_heading_bias=math.radians(odometry.get("heading_bias_deg_m", 0.3)),
        battery_curve=curve,
        **{key: raw[key] for key in same_name if key in raw},
    )


def _ring(document: Document, name: str, raw: dict[str, Any]) -> SensorRing:
    if not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name):
        raise document.error(["sensors", name], "the name is a topic: use letters, digits and _")
    if raw["min_m"] >= raw["max_m"]:
        raise document.error(["sensors", name, "min_m"], "must be below max_m")
    step = raw.pop("step_deg", 360 / raw["count"])
    cone = raw.pop("cone_deg", 0 if raw["kind"] == "lidar" else min(abs(step), 30))
    return SensorRing(
        name,
        first_angle=math.radians(raw.pop("first_deg", 0)),
        angle_step=math.radians(step),
        cone=math.radians(cone),
        **raw,
    )
