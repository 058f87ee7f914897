"""The battery of a simulated base."""

import math
from collections.abc import Mapping
from typing import Any

from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import BatteryState

from postman_robot.nodes import messages
from postman_robot.nodes.shell import ERROR, Health, Shell
from postman_robot.nodes.state import Checkpoint
from postman_robot.simulation.battery import SimulatedBattery

REPORT_EVERY_S = 0.2


class BatteryNode(Shell):
    """Charges by where the robot truly is, not by where it thinks it is."""

    has_ros_timers = False

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("battery", parameters)
        self._checkpoint = Checkpoint(self.state_dir / "battery.npy", 2)
        percent, self._time = self._checkpoint.read() or (100.0, math.inf)
        self._battery = SimulatedBattery(self.site, percent)
        self._states = self.publisher(BatteryState, "battery_state")
        self.cycle_topic(PoseStamped, "sim/true_pose", self._tick)

    def health(self) -> Health:
        values = {"percent": f"{self._battery.percent:.1f}"}
        return Health(values=values) if self._battery.percent else Health(ERROR, "flat", values)

    def _tick(self, truth: PoseStamped) -> None:
        battery, now = self._battery, messages.stamp_from_ros(truth.header.stamp)
        if abs(now - self._time) < REPORT_EVERY_S - 1e-3:
            return
        battery.advance(max(0.0, now - self._time), messages.pose_from_ros(truth.pose)[:2])
        self._time = now
        self._checkpoint.write(battery.percent, now)
        state = messages.battery_to_ros(truth.header.stamp, battery.percent)
        if not battery.charging:
            state.power_supply_status = state.POWER_SUPPLY_STATUS_DISCHARGING
        elif battery.percent < 100:
            state.power_supply_status = state.POWER_SUPPLY_STATUS_CHARGING
        else:
            state.power_supply_status = state.POWER_SUPPLY_STATUS_FULL
        self._states.publish(state)
