"""Merging every ring and scan into one distance per sector, and its feature exp(-beta d)."""

import math
from dataclasses import dataclass

import numpy as np

from postman_robot.learning.arrays import Array
from postman_robot.learning.kernel import kernel
from postman_robot.sensing.tables import SECTORS, beam_table, record_type, require_beams
from postman_robot.site import RobotProfile
from postman_robot.site.geometry import Pose, Velocity

FAR_M = 10.0  # the distance of a sector with nothing in reach
SUSPECT_JUMP_M = 1.0
FORGET_S = 2.0

# Per beam: seconds and radians since its last reading, and whether that reading was set aside.
ECHO = record_type("age turned", "doubted too_near")


@dataclass
class Percept:
    """What the robot knows in one cycle. `distances` and `gaps` count from the body's edge."""

    time: float
    odometry: Pose
    velocity: Velocity
    ranges: Array  # as measured: -inf too near, +inf nothing in reach, NaN no new reading
    gaps: Array  # per beam, the last trusted reading, carried forward by the robot's motion
    distances: Array  # per sector; sector 0 is straight ahead, and they run counter-clockwise
    features: Array
    beta: float
    ages: Array  # per ring, seconds since it last gave a reading


class Fusion:
    """Turns raw ranges into percepts. `beta`, per metre, may be changed at any time."""

    def __init__(self, robot: RobotProfile, beta: float = 2.0) -> None:
        self.beta = beta
        self._radius = robot.radius_m
        self._beams = beam_table(robot)
        self._echoes = np.zeros(robot.beams, ECHO)
        self._gaps = np.full(robot.beams, FAR_M)
        self._ages = np.full(len(robot.sensors), math.inf)
        self._time = math.inf

    def update(self, time: float, odometry: Pose, velocity: Velocity, ranges: Array) -> Percept:
        """Take in one cycle's readings, which are measured from their rings."""
        ranges = np.array(ranges, float)
        require_beams(ranges, self._beams)
        elapsed, self._time = max(time - self._time, 0.0), time
        v, w = velocity if math.isfinite(sum(velocity)) else (0.0, 0.0)
        distances = np.empty(SECTORS)
        fuse(
            self._beams,
            self._radius,
            ranges,
            v * elapsed,
            w * elapsed,
            elapsed,
            self._echoes,
            self._gaps,
            distances,
        )
        _age_rings(self._beams, ranges, elapsed, self._ages)
        features = np.exp(-self.beta * distances)
        gaps, ages = self._gaps.copy(), self._ages.copy()
        return Percept(time, odometry, velocity, ranges, gaps, distances, features, self.beta, ages)


@kernel
def fuse(
    beams: Array,
    radius: float,
    ranges: Array,
    advance: float,
    turn: float,
    elapsed: float,
    echoes: Array,
    gaps: Array,
    distances: Array,
) -> None:
    """Update `gaps` and `distances` after a move of `advance` metres and `turn` radians.

    A nearer reading is believed at once. A sonar that suddenly reads far has probably lost its
    echo, and must say so twice. A sector takes the least of its beams.
    """
    for sector in range(SECTORS):
        distances[sector] = FAR_M
    for i in range(len(beams)):
        beam, echo, reading, gap = beams[i], echoes[i], ranges[i], gaps[i]
        if gap < FAR_M:
            gap -= advance * beam.cos
        if math.isnan(reading):
            echo.age += elapsed
            echo.turned += turn
            if echo.age > FORGET_S:
                gap, echo.too_near = FAR_M, False
        else:
            fresh = min(max(reading, beam.min) + beam.offset - radius, FAR_M)
            same_view = abs(echo.turned + turn) < beam.half_sin
            echo.doubted = (
                beam.sonar and same_view and not echo.doubted and fresh > gap + SUSPECT_JUMP_M
            )
            if not echo.doubted:
                echo.too_near = reading < beam.min
                gap = min(gap, fresh) if echo.too_near and same_view else fresh
                if echo.too_near and not beam.covered:
                    gap = 0.0
            echo.age, echo.turned = 0.0, 0.0
        gaps[i] = max(gap, 0.0)
        if not echo.too_near:
            _lower_sectors(beam.sector, beam.sectors, gaps[i], distances)
    for i in range(len(beams)):
        beam = beams[i]
        if echoes[i].too_near:
            # Something is in the blind zone. If another beam has measured it, that reading stands;
            # if not (glass, say, which IR misses), it is taken to come nearer as the robot moves.
            blind = max(beam.min + beam.offset - radius, 0.0)
            if beam.covered and distances[beam.sector] < blind:
                gaps[i] = blind
            _lower_sectors(beam.sector, beam.sectors, gaps[i], distances)


@kernel
def _lower_sectors(first: int, count: int, gap: float, distances: Array) -> None:
    for k in range(count):
        sector = np.uint64(first + k) % np.uint64(SECTORS)
        distances[sector] = min(distances[sector], gap)


@kernel
def _age_rings(beams: Array, ranges: Array, elapsed: float, ages: Array) -> None:
    for ring in range(len(ages)):
        ages[ring] += elapsed
    for i in range(len(beams)):
        if not math.isnan(ranges[i]):
            ages[beams[i].ring] = 0.0
