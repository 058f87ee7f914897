"""From a Nomad's states to what any base gives: SI units, in the frame of the way it travels."""

import math

import numpy as np

from postman_robot.nomad.calibration import Calibration
from postman_robot.nomad.frames import FULL_TURN, UNIT_M, UNIT_RAD, signed_angle
from postman_robot.nomad.state import RING, Model, State
from postman_robot.sensing.pose import compose, relative
from postman_robot.site import RobotProfile
from postman_robot.site.geometry import Pose, Velocity

JUMP_M, FASTEST_M_S = 0.5, 1.0  # more motion than this is a reset of the robot's odometry
LONGEST_COAST_S = 5.0


class NomadReadings:
    """Follows one robot. `odometry` stays smooth when the robot is recentred or restarted.

    To carry on from an earlier run, set `odometry` and `state` to what they last were.
    """

    def __init__(self, robot: RobotProfile, model: Model, calibration: Calibration) -> None:
        self._robot, self._model, self._calibration = robot, model, calibration
        self.state: State | None = None
        self.odometry: Pose = (0.0, 0.0, 0.0)
        self.velocity: Velocity = (0.0, 0.0)
        self.ranges = np.full(robot.beams, math.nan)
        self.bumpers = np.zeros(robot.bumpers, bool)
        self.turret_lead = 0
        self._sonar_age_s = np.full(RING, math.inf)

    def update(self, state: State) -> None:
        """Take in the next state."""
        before, self.state = self.state or state, state
        elapsed = state.seconds_since(before)
        moved = relative(_pose(before), _pose(state))
        if elapsed >= 0 and math.hypot(*moved[:2]) <= JUMP_M + FASTEST_M_S * min(
            elapsed, LONGEST_COAST_S
        ):
            self.odometry = compose(self.odometry, moved)
        self.velocity = self._calibration.velocity(self._model, state.velocity)
        if self._model.turret:
            self.turret_lead = round(signed_angle(state.pose[3] - state.pose[2]))
        self._read_rings(state, before, abs(elapsed))
        self._read_bumpers(state)

    def _read_rings(self, state: State, before: State, elapsed: float) -> None:
        """A sonar repeats itself until it fires again: it is news if changed, or a sweep old."""
        self._sonar_age_s += elapsed
        shift = round(self.turret_lead / FULL_TURN * RING)
        self.ranges = np.empty(self._robot.beams)
        for ring in self._robot.sensors:
            metres = self._calibration.metres(ring, getattr(state, ring.kind))
            if ring.kind == "sonar":
                fired = np.not_equal(state.sonar, before.sonar)
                fired |= self._sonar_age_s >= ring.sweep_s - self._robot.period_s / 2
                metres[~fired], self._sonar_age_s[fired] = math.nan, 0.0
            self.ranges[self._robot.ring_slices[ring.name]] = np.roll(metres, shift)

    def _read_bumpers(self, state: State) -> None:
        """A Nomad 200's bumpers do not turn with its wheels."""
        count = self._robot.bumpers
        pressed = np.array([state.bumpers >> bit & 1 for bit in range(count)], bool)
        turn = self._calibration.bumper_offset_deg * 10 - state.pose[2] * self._model.turret
        self.bumpers = np.roll(pressed, round(turn / FULL_TURN * count))


def _pose(state: State) -> Pose:
    return state.pose[0] * UNIT_M, state.pose[1] * UNIT_M, state.pose[2] * UNIT_RAD
