"""What the simulated bases share: the clock, its pace, the truth, and going on after a restart."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from geometry_msgs.msg import PoseStamped
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Header, UInt32

from postman_robot.nodes import messages
from postman_robot.nodes.inbox import LATCHED
from postman_robot.nodes.shell import Health, Shell, restart
from postman_robot.nodes.state import Checkpoint
from postman_robot.site import load_map
from postman_robot.site.geometry import Pose


class Truth(NamedTuple):
    """How a simulation stands."""

    time: float
    contacts: int
    pose: Pose


class SimulatedShell(Shell):
    """Steps when the guard has answered the last step, so it never outruns the graph.

    With no answer it steps in real time, as a real robot would go on. `start` is where the last
    run in this state folder ended, if there was one.
    """

    has_ros_timers = False

    def __init__(self, name: str, parameters: Mapping[str, Any] | None) -> None:
        super().__init__(name, parameters)
        self.setting("speed", 1.0, "times real time; 0 is as fast as the graph goes", (0, 1000))
        self.seed: int = self.setting("seed", 0, "seed of the sensor and odometry noise")
        world = self.setting("world", "", "map of the true world; empty for the site's map")
        start = self.setting("start", "", "place to start at; empty for the charger")
        self.world = load_map(world) if world else self.site.require_map()
        pose = self.site.start_pose(start)
        self._checkpoint = Checkpoint(self.state_dir / "simulator.npy", 5)
        start_s, contacts, x, y, yaw = self._checkpoint.read() or (0.0, 0, *pose)
        self.start = self.truth = Truth(start_s, int(contacts), (x, y, yaw))

        self._clock_topic = self.publisher(Clock, "/clock")
        self._true_pose = self.publisher(PoseStamped, "sim/true_pose")
        self._contacts = self.publisher(UInt32, "sim/contacts", LATCHED)
        self._contacts.publish(UInt32(data=self.truth.contacts))
        self._answered_s, self._due = -1.0, 0.0
        self.cycle_topic(Header, "control_cycle", self._on_answer)
        self._timer = self.wall_timer(self.robot.period_s, self._step)

    def advance(self) -> Truth | None:
        """Run one control cycle and publish its readings, or return None if it cannot yet."""
        raise NotImplementedError

    def ready(self) -> bool:
        """Whether to step ahead of real time. Call `hurry` when this may have become true."""
        return True

    def hurry(self) -> None:
        """Step as soon as the speed allows, if the graph and the base are both ready."""
        if self._answered_s < self.truth.time - 1e-3 or not self.ready():
            return
        if (early_s := self._due - time.monotonic()) > 0:
            restart(self._timer, early_s)
        else:
            self._step()

    def health(self) -> Health:
        return Health(values={"contacts": self.truth.contacts})

    def _on_answer(self, cycle: Header) -> None:
        self._answered_s = messages.stamp_from_ros(cycle.stamp)
        self.hurry()

    def _step(self) -> None:
        speed, period_s = self.get_parameter("speed").value, self.robot.period_s
        wall_s, now = period_s / speed if speed else 0.0, time.monotonic()
        if truth := self.advance():
            self._due = max(self._due, now - wall_s) + wall_s
            self._checkpoint.write(truth.time, truth.contacts, *truth.pose)
            stamp = messages.stamp_to_ros(truth.time)
            self._true_pose.publish(messages.pose_to_ros(truth.pose, self.map_frame, stamp))
            if truth.contacts != self.truth.contacts:
                self._contacts.publish(UInt32(data=truth.contacts))
            self.truth = truth
            self._clock_topic.publish(Clock(clock=stamp))
        restart(self._timer, max(period_s, wall_s))
