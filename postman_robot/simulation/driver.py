"""The whole navigation stack on a simulated base, wired in one process."""

from postman_robot.navigation.guard import STOP, Guard, Verdict
from postman_robot.navigation.pilots import Pilot
from postman_robot.navigation.skill import Skill, Status, Step
from postman_robot.sensing.fusion import Fusion
from postman_robot.sensing.localiser import Localiser
from postman_robot.simulation.base import SimulatedBase
from postman_robot.site import OccupancyMap, RobotProfile
from postman_robot.site.geometry import Pose

LOST_PATIENCE_S = 30.0


class SimulatedDriver:
    """Base, fusion, localiser, skill and guard. The robot has `map` and drives in `world`."""

    def __init__(
        self,
        map: OccupancyMap,
        robot: RobotProfile,
        pose: Pose,
        seed: int,
        pilot: Pilot,
        world: OccupancyMap | None = None,
    ) -> None:
        self.base = SimulatedBase(world or map, robot, pose, seed)
        self.fusion = Fusion(robot)
        self.localiser = Localiser(map, robot, pose, seed)
        self.skill = Skill(map, robot, pilot)
        self.guard = Guard(robot)
        self.verdict = Verdict(STOP, "")
        self._step: Step | None = None
        self._sure_at = 0.0

    def go(self, goal_xy: tuple[float, float], yaw: float | None = None) -> None:
        """Start an errand, in place of any that is running."""
        self.skill.start(goal_xy, yaw)
        self._step, self._sure_at = Step(STOP, Status.RUNNING, "", 0.0, 0), self.base.time

    def halt(self) -> None:
        """Drop the errand. The robot brakes over the next ticks."""
        self._step = None

    def tick(self) -> Step | None:
        """Run one control cycle and one period of the world. Return None when idle."""
        step = self.control()
        self.base.step(*self.verdict.velocity)
        return step

    def control(self) -> Step | None:
        """Run the robot's half of a tick, which leaves the command in `verdict`."""
        base, step = self.base, self._step
        percept = self.fusion.update(base.time, base.odometry, base.velocity, base.ranges)
        self.localiser.update(percept)
        if step and not self.localiser.lost:
            step, self._sure_at = self.skill.step(percept, self.localiser.pose), base.time
        elif step:
            step = step._replace(velocity=STOP)
            if base.time > self._sure_at + LOST_PATIENCE_S:
                step = step._replace(
                    status=Status.ABORTED, reason="lost: the sensors do not match the map"
                )
        self._step = step if step and step.status is Status.RUNNING else None
        self.guard.sense(percept)
        self.guard.bump(base.time, base.bumpers)
        self.guard.request(base.time, step.velocity if step else STOP)
        self.verdict = self.guard.command(base.time)
        return step
