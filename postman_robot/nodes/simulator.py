"""The built-in base: a simulated robot on the site's map, and the graph's clock."""

import functools
import time
from collections.abc import Mapping
from typing import Any

from rosgraph_msgs.msg import Clock
from std_msgs.msg import Header

from postman_robot.nodes import messages
from postman_robot.nodes.base_io import BaseIO
from postman_robot.nodes.shell import Health, Shell
from postman_robot.nodes.state import Checkpoint
from postman_robot.simulation.base import SimulatedBase
from postman_robot.simulation.faults import FAULT_S, FAULTS, BaseFaults
from postman_robot.site import load_map


class SimulatorNode(Shell):
    """Steps when the guard has answered the last step, so it never outruns the graph.

    With no answer it steps in real time, as a real robot would go on.
    """

    checks_places = True

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("simulator", parameters)
        self.setting("speed", 1.0, "times real time; 0 is as fast as the graph goes", (0, 1000))
        seed = self.setting("seed", 0, "seed of the sensor and odometry noise")
        world = self.setting("world", "", "map of the true world; empty for the site's map")
        start = self.setting("start", "", "place to start at; empty for the charger")
        place = self.site.places[self.site.index(start) if start else self.site.charger]
        self._checkpoint = Checkpoint(self.state_dir / "simulator.npy", 5)
        self._start_s, contacts, x, y, yaw = self._checkpoint.read() or (0.0, 0, *place.pose)
        self._old_contacts = int(contacts)
        true_map = load_map(world) if world else self.site.require_map()
        self._base = SimulatedBase(true_map, self.robot, (x, y, yaw), seed)
        self._base.step(0.0, 0.0)

        self._io = BaseIO(self, simulated=True)
        self._clock_topic = self.publisher(Clock, "/clock")
        self._answered, self._due = False, 0.0
        self.create_subscription(Header, "control_cycle", self._on_answer, 1)
        self._faults = BaseFaults(self.robot, seed)
        for kind in FAULTS:
            self.trigger(f"sim/fault/{kind}", functools.partial(self._faults.start, kind))
        self._timer = self.wall_timer(self.robot.period_s, self._step)

    @property
    def _time(self) -> float:
        return self._start_s + self._base.time

    def health(self) -> Health:
        return Health(values={"contacts": self._old_contacts + self._base.contacts})

    def _on_answer(self, cycle: Header) -> None:
        if self._answered or messages.stamp_from_ros(cycle.stamp) < self._time - 1e-3:
            return
        self._answered = True
        if (early_s := self._due - time.monotonic()) > 0:
            self._wake_in(early_s)
        else:
            self._step()

    def _step(self) -> None:
        speed, period_s = self.get_parameter("speed").value, self.robot.period_s
        wall_s, now = period_s / speed if speed else 0.0, time.monotonic()
        self._answered, self._due = False, max(self._due, now - wall_s) + wall_s
        base, faults = self._base, self._faults
        if faults.take("clock_pause"):
            self._wake_in(FAULT_S)
            return
        if faults.take("clock_back"):
            self._start_s -= min(FAULT_S, self._time)
        base.step(*self._io.command(self._time))
        contacts = self._old_contacts + base.contacts
        self._checkpoint.write(self._time, contacts, *base.true_pose)
        odometry, ranges = faults.spoil(base.odometry, base.ranges)
        self._io.publish(self._time, odometry, base.velocity, ranges, base.bumpers)
        self._io.publish_truth(self._time, base.true_pose, contacts)
        self._clock_topic.publish(Clock(clock=messages.stamp_to_ros(self._time)))
        self._wake_in(max(period_s, wall_s))

    def _wake_in(self, seconds: float) -> None:
        self._timer.timer_period_ns = max(1, round(seconds * 1e9))
        self._timer.reset()
