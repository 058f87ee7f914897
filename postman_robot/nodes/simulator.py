"""The built-in base: a simulated robot on the site's map, with faults on demand."""

import functools
import time
from collections.abc import Mapping
from typing import Any

from postman_robot.nodes.base_io import BaseIO
from postman_robot.nodes.simulated import SimulatedShell, Truth
from postman_robot.simulation.base import SimulatedBase
from postman_robot.simulation.faults import FAULT_S, FAULTS, BaseFaults


class SimulatorNode(SimulatedShell):
    """One step of the built-in simulator a cycle."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("simulator", parameters)
        self._base = SimulatedBase(self.world, self.robot, self.start.pose, self.seed)
        self._base.step(0.0, 0.0)
        self._io, self._faults = BaseIO(self), BaseFaults(self.robot, self.seed)
        self._clock_offset_s, self._paused_until = self.start.time, 0.0
        for kind in FAULTS:
            self.trigger(f"sim/fault/{kind}", functools.partial(self._faults.start, kind))

    def advance(self) -> Truth | None:
        base, faults = self._base, self._faults
        if faults.take("clock_pause"):
            self._paused_until = time.monotonic() + FAULT_S
        if time.monotonic() < self._paused_until:
            return None
        if faults.take("clock_back"):
            self._clock_offset_s -= min(FAULT_S, self.truth.time)
        base.step(*self._io.command(base.time))
        now = self._clock_offset_s + base.time
        odometry, ranges = faults.spoil(base.odometry, base.ranges)
        self._io.publish(now, odometry, base.velocity, ranges, base.bumpers)
        return Truth(now, self.start.contacts + base.contacts, base.true_pose)
