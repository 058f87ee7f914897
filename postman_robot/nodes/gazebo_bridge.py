"""Gazebo as the base: starts it on the site, and carries its readings, commands and clock."""

import dataclasses
import time
from collections import deque
from collections.abc import Mapping
from typing import Any

from postman_robot.gazebo.readings import GazeboReadings
from postman_robot.gazebo.startup import relay_command
from postman_robot.nodes.base_io import BaseIO
from postman_robot.nodes.child import Child
from postman_robot.nodes.simulated import SimulatedShell, Truth
from postman_robot.nodes.state import Checkpoint

# A paused Gazebo idles at the pace it may run at, so more than this only wastes the processor.
FULL_PACE = 20.0


class GazeboBridgeNode(SimulatedShell):
    """Gazebo works on the next cycle while the graph works on this one: that is the command delay.

    Gazebo ends with this node, and this node with Gazebo. Both start again where the robot stood.
    """

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("gazebo_bridge", parameters)
        gui = self.setting("gui", False, "open Gazebo's window")
        speed = self.get_parameter("speed").value
        self._odometry = Checkpoint(self.state_dir / "gazebo_odometry.npy", 3)
        x, y, yaw = self._odometry.read() or (0.0, 0.0, 0.0)
        start = self.start
        self._readings = GazeboReadings(
            self.robot, self.seed, start.time, (x, y, yaw), start.contacts
        )
        delay = round(self.robot.command_delay_s / self.robot.period_s)
        self._delayed = deque([(0.0, 0.0)] * (delay - 1))
        self._io = BaseIO(self)

        site = dataclasses.replace(self.site, map=self.world)
        pace = 2 * max(speed, 1.0) if speed else FULL_PACE
        command, environment = relay_command(site, start.pose, self.seed, pace, gui)
        self._cycle: dict[str, Any] | None = None
        self._relay = Child(command, self.create_guard_condition(self.hurry).trigger, environment)
        try:
            while not self.ready():
                time.sleep(0.05)
            GazeboReadings(self.robot, 0).update(self._cycle or {})  # compiles before we beat
        except BaseException:
            self._relay.close()
            raise

    def ready(self) -> bool:
        ended = self._relay.ended
        for news in self._relay.received():
            if "error" in news:
                raise OSError(f"Gazebo: {news['error']}")
            self._cycle = news
        if ended:
            raise OSError("Gazebo: its relay has ended")
        return self._cycle is not None

    def advance(self) -> Truth | None:
        self.ready()
        if (cycle := self._cycle) is None:
            return None
        self._cycle, base = None, self._readings
        self._delayed.append(self._io.command(base.time))
        self._relay.send(self._delayed.popleft())
        base.update(cycle)
        self._odometry.write(*base.odometry)
        self._io.publish(base.time, base.odometry, base.velocity, base.ranges, base.bumpers)
        return Truth(base.time, base.contacts, base.true_pose)

    def close(self) -> None:
        self._relay.close()
        super().close()
