"""One simulated robot in a world, seen as a real base is: commands in, readings out."""

import math

import numpy as np
from numpy.typing import ArrayLike

from postman_robot.learning.arrays import Array
from postman_robot.learning.kernel import kernel
from postman_robot.learning.streams import new_stream
from postman_robot.sensing.pose import compose, relative, wrap
from postman_robot.sensing.tables import beam_table, body_record
from postman_robot.sensing.walls import Walls, index_walls
from postman_robot.simulation.body import MOST_PENDING, STATE, move, place, sense
from postman_robot.simulation.people import PERSON, walk
from postman_robot.site import OccupancyMap, RobotProfile
from postman_robot.site.geometry import Pose, Velocity


class SimulatedBase:
    """A body with its sensors. Only scorers may read `true_pose`, `contacts` and `people`."""

    def __init__(self, world: OccupancyMap, robot: RobotProfile, pose: Pose, seed: int) -> None:
        self.robot, self.world, self._walls = robot, world, index_walls(world)
        self._body, self._beams = body_record(robot), beam_table(robot)
        self._state, self._pending = np.zeros(1, STATE), np.zeros((MOST_PENDING, 2))
        self._people, self._paths = np.zeros(0, PERSON), np.zeros((0, 2))
        self._stream = new_stream([seed, 0])
        x, y, yaw = self._on_grid(pose)
        place(self._state[0], self._pending, self._body[0], x, y, yaw, self._stream)
        self.ranges = np.empty(robot.beams)
        sense(self._state[0], self._beams, self._walls, self._people, self._stream, self.ranges)
        self._publish()

    def step(self, v: float, w: float) -> None:
        """Advance one control period. A command that is not finite means stop."""
        command = (float(v), float(w)) if math.isfinite(v + w) else (0.0, 0.0)
        self.ranges = np.empty(len(self._beams))
        robot = self._state, self._pending, self._body, self._beams
        _step(*robot, self._walls, self._people, self._paths, *command, self._stream, self.ranges)
        self._publish()

    def set_world(self, world: OccupancyMap) -> None:
        """Swap in another world with the same origin, as when a door closes."""
        if tuple(world.origin) != tuple(self.world.origin):
            raise ValueError("the new world must have the same origin as the old one")
        self.world, self._walls = world, index_walls(world)

    def carry_to(self, pose: Pose) -> None:
        """Lift the robot to `pose`, unknown to its odometry."""
        self._state[["x", "y", "yaw"]] = self._on_grid(pose)

    def add_person(self, path: ArrayLike, speed: float = 1.0) -> None:
        """Add someone who walks to and fro along map points about 0.1 m apart, at `speed` m/s."""
        points = self.world.to_grid(path).reshape(-1, 2) * self.world.resolution
        if len(points) < 2 or not np.isfinite(points + speed).all():
            raise ValueError("a person's path needs at least two points, all finite")
        first = len(self._paths)
        person = (*points[0], speed, 0.0, first, first + len(points) - 1, first, 1)
        self._people = np.append(self._people, np.array([person], PERSON))
        self._paths = np.concatenate([self._paths, points])

    @property
    def people(self) -> Array:
        """Where each person is on the map."""
        points = np.column_stack([self._people["x"], self._people["y"]])
        return self.world.to_world(points / self.world.resolution)

    def _on_grid(self, pose: Pose) -> Pose:
        if not math.isfinite(sum(pose)):
            raise ValueError("a pose must be finite")
        return relative(self.world.origin, pose)

    def _publish(self) -> None:
        x, y, yaw, _, _, v, w, odom_x, odom_y, odom_yaw, *rest = self._state.item()
        near_x, near_y, cycle, touching, contacts = rest[-5:]
        self.time: float = cycle / self.robot.control_hz
        self.true_pose: Pose = compose(self.world.origin, (x, y, yaw))
        self.odometry: Pose = odom_x, odom_y, wrap(odom_yaw)
        self.velocity: Velocity = v, w
        self.touching, self.contacts = bool(touching), int(contacts)
        self.bumpers = self.robot.pressed_by([math.atan2(near_y, near_x) - yaw] * touching)


@kernel
def _step(
    state: Array,
    pending: Array,
    body: Array,
    beams: Array,
    walls: Walls,
    people: Array,
    paths: Array,
    v: float,
    w: float,
    stream: Array,
    ranges: Array,
) -> None:
    walk(people, paths, walls, state[0], body[0].radius, body[0].period)
    move(state[0], pending, body[0], walls, people, v, w, stream)
    sense(state[0], beams, walls, people, stream, ranges)
