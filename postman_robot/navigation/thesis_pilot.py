"""The thesis's skill as a pilot: its turns and steps, driven on odometry."""

import math
from collections.abc import Generator, Iterator
from pathlib import Path

import numpy as np

from postman_robot.learning.arrays import Floats
from postman_robot.learning.policy_file import PolicyError, PolicyFile, save_policy
from postman_robot.learning.sigmoid_network import weight_count
from postman_robot.learning.value_learner import NONE, evaluate, learner_with, remember
from postman_robot.navigation import thesis_skill as skill
from postman_robot.navigation.follower import turn_toward
from postman_robot.navigation.pilots import KIND
from postman_robot.navigation.route import Guide
from postman_robot.sensing.fusion import Percept
from postman_robot.sensing.pose import wrap
from postman_robot.site import RobotProfile
from postman_robot.site.geometry import Velocity

HOMING_M_S, AT_REST_M_S = 0.25, 0.02
ALIGNED_RAD, STEP_SLACK_M = 0.15, 0.02
BRAKING = 1.2  # v^2 = 1.2 a d, of the 2 a d that the wheels allow
BLOCKED_S = 0.5  # at rest for this long, a step is given up


class ThesisPilot:
    """Has one set of networks for each trained place, and uses the set nearest to its goal."""

    follows_route = False

    def __init__(self, goals: Floats, weights: Floats, robot: RobotProfile) -> None:
        self._goals, self._weights, self._robot = goals, weights, robot
        self._inputs, self._rng = np.empty(skill.INPUTS), np.random.default_rng(0)
        self.reset((0.0, 0.0))

    def reset(self, goal_xy: tuple[float, float]) -> None:
        """Take up the networks for this goal, with no context."""
        place = np.hypot(*(self._goals - goal_xy).T).argmin()
        self._learner = learner_with(self._weights[place], skill.HIDDEN, elman=True)
        self._moves = self._travel()

    def steer(self, percept: Percept, guide: Guide) -> Velocity:
        """Carry on with the present turn or step, or choose the next."""
        self._percept, self._bearing = percept, math.atan2(guide.goal[1], guide.goal[0])
        if math.hypot(*guide.goal) > skill.GOAL_M:
            return next(self._moves)
        # A trial ends here, and 25 cm steps cannot stop on a point.
        self._moves = self._travel()
        speed = HOMING_M_S if abs(self._bearing) < 2 * ALIGNED_RAD else 0.0
        return speed, turn_toward(self._bearing, self._robot)

    def _travel(self) -> Iterator[Velocity]:
        while True:
            skill.encode(self._percept.distances, self._bearing, self._inputs)
            action = skill.choose(evaluate(self._learner, self._inputs, NONE), self._rng.random())
            remember(self._learner)
            heading = self._percept.odometry[2] + skill.TURNS_RAD[action]
            yield from self._turn(heading)
            if not (yield from self._step(heading)):
                self._learner.context.fill(0.0)
                yield from self._turn(heading + skill.turn_away(self._rng.random()))

    def _turn(self, heading: float) -> Iterator[Velocity]:
        while abs(error := self._error(heading)) > ALIGNED_RAD:
            yield 0.0, turn_toward(error, self._robot)

    def _step(self, heading: float) -> Generator[Velocity, None, bool]:
        """Drive one step, slowing for its end. Returns False if the robot is held back."""
        robot, start, moving_at = self._robot, self._percept.odometry[:2], self._percept.time
        left = skill.STEP_M
        while left > STEP_SLACK_M:
            speed = min(math.sqrt(BRAKING * robot.acceleration * left), robot.max_speed)
            yield speed, turn_toward(self._error(heading), robot)
            percept = self._percept
            if percept.velocity[0] > AT_REST_M_S:
                moving_at = percept.time
            elif percept.time > moving_at + BLOCKED_S + robot.command_delay_s:
                return False
            coming = percept.velocity[0] * robot.command_delay_s
            left = skill.STEP_M - math.dist(start, percept.odometry[:2]) - coming
        return True

    def _error(self, heading: float) -> float:
        coming = self._percept.velocity[1] * self._robot.command_delay_s
        return float(wrap(heading - self._percept.odometry[2] - coming))


def save_pilot(path: str | Path, goals: Floats, weights: Floats, seed: int) -> None:
    """Write a policy file, with a row of `weights` for each map point in `goals`."""
    save_policy(
        path, KIND, {"goals": goals, "weights": weights}, {"method": "thesis", "seed": seed}
    )


def make_pilot(policy: PolicyFile, robot: RobotProfile) -> ThesisPilot:
    """The pilot that a file from `save_pilot` holds."""
    goals, weights = (policy.arrays.get(name, np.zeros(0)) for name in ("goals", "weights"))
    places, each = goals.size // 2, weight_count(skill.INPUTS, skill.HIDDEN, skill.HIDDEN)
    shaped = goals.shape == (places, 2) and weights.shape == (places, len(skill.TURNS_RAD), each)
    numeric = all(a.dtype == np.float64 and np.isfinite(a).all() for a in (goals, weights))
    if not (places and shaped and numeric):
        raise PolicyError(policy.path, "these are not the thesis's networks; train them again")
    return ThesisPilot(goals, np.ascontiguousarray(weights), robot)
