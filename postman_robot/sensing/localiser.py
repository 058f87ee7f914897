"""A particle filter that holds the robot's pose on the map, and knows when it has lost it."""

import math

import numpy as np

from postman_robot.learning.arrays import Array, Record
from postman_robot.learning.kernel import kernel
from postman_robot.learning.streams import new_stream, normal, uniform
from postman_robot.sensing.fusion import Percept
from postman_robot.sensing.pose import compose, relative, wrap
from postman_robot.sensing.tables import beam_table, record_type, require_beams
from postman_robot.sensing.walls import Walls, cone, index_walls
from postman_robot.site import OccupancyMap, RobotProfile
from postman_robot.site.geometry import Pose

FEWEST, MOST = 64, 1000  # particles, for a tight cloud and a wide one
BEAMS_PER_CYCLE = 5
LOST_BELOW, FOUND_ABOVE = 0.62, 0.8  # confidence
PROOF = 0.8  # the share of all readings that must fit a place which odometry does not vouch for
MEMORY = 0.99  # per reading, of the tally behind the confidence
SEARCH_EVERY_S, SEARCH_SPREADS = 8.0, ((0.4, 0.3), (0.05, 0.05), (0.8, 0.6))
ORIGIN = (0.0, 0.0, 0.0)

_X, _Y, _YAW, _WEIGHT, _COS, _SIN = range(6)
_CLOUD = record_type("x y yaw spread agreeing judged clutter slip veer", "count")


class Localiser:
    """Tracks the pose from a known start, on odometry and any rings or scans.

    `confidence` is the recent share of readings that the map explains. While `lost`, the filter
    searches round the pose that odometry gives from the last place it was sure of.
    """

    def __init__(self, map: OccupancyMap, robot: RobotProfile, pose: Pose, seed: int) -> None:
        self._origin, self._walls = map.origin, index_walls(map)
        self._robot, self._beams = robot, beam_table(robot)
        self._stream = new_stream([seed, 1])
        self._particles, self._spare = np.zeros((2, MOST, 6))
        self._cloud = np.zeros(1, _CLOUD)
        # Random walks, per root metre, wide enough to cover the profile's steady drift.
        self._cloud["slip"] = 0.015 + 2 * robot.odometry_scale_error
        self._cloud["veer"] = 0.008 + 2.5 * robot.odometry_heading_bias
        self._last: Percept | None = None
        self._searches, self._search_at = 0, 0.0
        self.reset(pose, 0.05, 0.03)

    def reset(self, pose: Pose, spread_m: float = 0.3, spread_rad: float = 0.2) -> None:
        """Start again from `pose`, which is known to within these standard deviations."""
        if not math.isfinite(sum(pose) + spread_m + spread_rad):
            raise ValueError("a pose and its spread must be finite")
        self.pose = self._trusted = (float(pose[0]), float(pose[1]), float(pose[2]))
        self.confidence, self.lost = 1.0, False
        self._cloud["agreeing"] = self._cloud["judged"] = 0.5 / (1 - MEMORY)
        self._cloud["clutter"] = 0.3
        self._scatter(spread_m, spread_rad)

    @property
    def map_to_odom(self) -> Pose:
        """The pose of the odometry frame on the map."""
        return compose(self.pose, relative(self._last.odometry if self._last else ORIGIN, ORIGIN))

    def update(self, percept: Percept) -> None:
        """Move by the odometry and weigh by the new readings."""
        require_beams(percept.ranges, self._beams)
        if not math.isfinite(sum(percept.odometry) + sum(percept.velocity)):
            return
        move, doubt = self._move(self._last or percept, percept)
        self._last, self._trusted = percept, compose(self._trusted, move)
        if self.lost and percept.time >= self._search_at:
            self._scatter(*SEARCH_SPREADS[self._searches % len(SEARCH_SPREADS)])
            self._searches, self._search_at = self._searches + 1, percept.time + SEARCH_EVERY_S
        cloud = self._cloud, self._particles, self._spare, self._stream
        x, y, yaw, self.confidence = _filter(
            *cloud, self._walls, self._beams, percept.ranges, *move, doubt
        )
        self.pose = compose(self._origin, (x, y, yaw))
        if self.lost:
            expected = math.dist(self.pose[:2], self._trusted[:2]) < 0.3
            proved = self._cloud["agreeing"][0] * (1 - MEMORY) >= PROOF
            self.lost = not (self.confidence >= FOUND_ABOVE and (expected or proved))
        else:
            self.lost = self.confidence < LOST_BELOW
        if self.confidence >= FOUND_ABOVE and not self.lost:
            self._trusted, self._searches, self._search_at = self.pose, 0, -math.inf

    def _move(self, before: Percept, now: Percept) -> tuple[Pose, float]:
        """Return the move between two percepts, and metres of doubt if the odometry jumped."""
        move, seconds = relative(before.odometry, now.odometry), max(now.time - before.time, 0.0)
        allowed = 1.5 * seconds + 0.3  # odometry may come late, and then in a lump
        if (
            math.hypot(*move[:2]) <= allowed * self._robot.max_speed
            and abs(move[2]) <= allowed * self._robot.max_turn_rate
        ):
            return move, 0.0
        limits = np.array([self._robot.max_speed, self._robot.max_turn_rate])
        mean = np.clip(np.mean([before.velocity, now.velocity], 0), -limits, limits)
        v, w = (min(seconds, 1.0) * mean).tolist()
        return (v * math.cos(w / 2), v * math.sin(w / 2), w), min(0.03 + 0.2 * seconds, 0.5)

    def _scatter(self, spread_m: float, spread_rad: float) -> None:
        random = np.random.default_rng(self._stream)
        spreads = spread_m, spread_m, spread_rad
        self._particles[:, :3] = random.normal(
            relative(self._origin, self._trusted), spreads, (MOST, 3)
        )
        self._particles[:, _WEIGHT] = 1 / MOST
        self._cloud["count"] = MOST


@kernel
def _filter(
    clouds: Array,
    particles: Array,
    spare: Array,
    stream: Array,
    walls: Walls,
    beams: Array,
    ranges: Array,
    ahead: float,
    left: float,
    turn: float,
    doubt: float,
) -> tuple[float, float, float, float]:
    cloud = clouds[0]
    _predict(cloud, particles, stream, ahead, left, turn, doubt)
    usable = 0
    for reading in ranges:
        usable += math.isfinite(reading)
    wanted = BEAMS_PER_CYCLE
    for i in range(len(beams)):
        if math.isfinite(ranges[i]):
            if uniform(stream) * usable < wanted:
                _weigh(cloud, particles, walls, beams[i], ranges[i] + beams[i].offset)
                wanted -= 1
            usable -= 1
    _estimate_and_resample(cloud, particles, spare, stream)
    return cloud.x, cloud.y, cloud.yaw, cloud.agreeing / cloud.judged * min(1.0, 0.6 / cloud.spread)


@kernel
def _predict(
    cloud: Record,
    particles: Array,
    stream: Array,
    ahead: float,
    left: float,
    turn: float,
    doubt: float,
) -> None:
    root = math.sqrt(math.hypot(ahead, left))
    # Copies of one particle must drift apart even at rest, the more so in a wide or doubtful cloud.
    jitter = (
        0.002
        + doubt
        + 0.05 * min(cloud.spread, 0.3)
        + 0.03 * max(0.0, 0.85 - cloud.agreeing / cloud.judged)
    )
    along, across = jitter + cloud.slip * root, jitter + 0.4 * cloud.slip * root
    veer = 0.5 * jitter + cloud.veer * root + 0.02 * math.sqrt(abs(turn))
    for p in particles[: cloud.count]:
        p[_YAW] += turn + veer * normal(stream)
        cos, sin = math.cos(p[_YAW]), math.sin(p[_YAW])
        # The move is given in the old heading; turn it into the new one.
        x = ahead * math.cos(turn) + left * math.sin(turn) + along * normal(stream)
        y = left * math.cos(turn) - ahead * math.sin(turn) + across * normal(stream)
        p[_X] += cos * x - sin * y
        p[_Y] += sin * x + cos * y
        p[_COS], p[_SIN] = cos, sin


@kernel
def _weigh(cloud: Record, particles: Array, walls: Walls, beam: Record, measured: float) -> None:
    """Weigh by one reading. A short one may be a person or a box; a long one saw through a wall."""
    sigma = 0.03 + 0.3 * walls.cell_m + beam.noise + (0.01 + beam.noise_fraction) * measured
    sigma += 0.5 * min(cloud.spread, 0.3)
    total = agreeing = short = 0.0
    for p in particles[: cloud.count]:
        dx, dy = p[_COS] * beam.cos - p[_SIN] * beam.sin, p[_SIN] * beam.cos + p[_COS] * beam.sin
        expected = cone(
            walls, p[_X], p[_Y], dx, dy, beam.half_cos, beam.half_sin, measured + 4 * sigma
        )
        error = (measured - expected) / sigma
        p[_WEIGHT] *= math.exp(-0.5 * error * error) + (
            0.15 + 0.7 * cloud.clutter if error < 0 else 0.05
        )
        total += p[_WEIGHT]
        agreeing += p[_WEIGHT] * (abs(error) < 2)
        short += p[_WEIGHT] * (error <= -2)
    for p in particles[: cloud.count]:
        p[_WEIGHT] /= total
    cloud.agreeing = MEMORY * cloud.agreeing + agreeing / total
    cloud.judged = MEMORY * cloud.judged + 1 - 0.95 * short / total
    cloud.clutter += (1 - MEMORY) * (short / total - cloud.clutter)


@kernel
def _estimate_and_resample(cloud: Record, particles: Array, spare: Array, stream: Array) -> None:
    x = y = cos = sin = squares = variance = 0.0
    for p in particles[: cloud.count]:
        weight = p[_WEIGHT]
        x, y, squares = x + weight * p[_X], y + weight * p[_Y], squares + weight * weight
        cos, sin = cos + weight * p[_COS], sin + weight * p[_SIN]
    for p in particles[: cloud.count]:
        variance += p[_WEIGHT] * ((p[_X] - x) ** 2 + (p[_Y] - y) ** 2)
    cloud.x, cloud.y, cloud.yaw = x, y, wrap(math.atan2(sin, cos))
    cloud.spread = math.sqrt(variance + 2 * max(0.0, 1 - math.hypot(cos, sin))) + 1e-6
    if squares * cloud.count < 2:
        return
    count = min(max(int(12_000 * cloud.spread**2), FEWEST), MOST)
    source, passed, offset = 0, particles[0, _WEIGHT], uniform(stream)
    for i in range(count):
        while passed < (i + offset) / count and source < cloud.count - 1:
            source += 1
            passed += particles[source, _WEIGHT]
        for field in range(_WEIGHT):
            spare[i, field] = particles[source, field]
    for i in range(count):
        for field in range(_WEIGHT):
            particles[i, field] = spare[i, field]
        particles[i, _WEIGHT] = 1 / count
    cloud.count = count
