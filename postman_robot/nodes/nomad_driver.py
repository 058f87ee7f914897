"""The driver of a Nomad 200 or a Scout, over TCP or a serial port."""

import math
import time
from collections.abc import Mapping
from typing import Any

from sensor_msgs.msg import BatteryState

from postman_robot.nodes import messages
from postman_robot.nodes.base_io import BaseIO
from postman_robot.nodes.child import Child
from postman_robot.nodes.inbox import either_qos
from postman_robot.nodes.shell import ERROR, Health, Shell
from postman_robot.nodes.state import Checkpoint
from postman_robot.nomad.readings import NomadReadings
from postman_robot.nomad.settings import read_settings
from postman_robot.nomad.state import CHARGING, EMERGENCY_STOP, MODELS, PLUGGED_IN, State

BATTERY_EVERY_S, LINK_PATIENCE_S = 1.0, 10.0


class NomadDriverNode(Shell):
    """Each command goes out at once and brings the robot's state back. Without any, it polls."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("nomad_driver", parameters)
        address = self.setting("address", "", "host, host:port or serial port")
        path = self.setting("nomad_settings", "", "file of defaults for the other parameters")
        self._settings, self._calibration = read_settings(self.robot, address, path, self.setting)
        self._model = MODELS[self._settings.model]
        self._readings = NomadReadings(self.robot, self._model, self._calibration)
        self._checkpoint = Checkpoint(self.state_dir / "nomad_odometry.npy", 7)
        if saved := self._checkpoint.read():
            x, y, yaw, time_ms, *pose = saved
            self._readings.odometry = x, y, yaw
            self._readings.state = State(pose=tuple(map(int, pose)), time_ms=int(time_ms))

        self._io = BaseIO(self)
        # In a simulation the battery has a node of its own, which knows more than the volts.
        simulated = self.get_parameter("use_sim_time").value
        self._batteries = self.publisher(BatteryState, "nomad/" * simulated + "battery_state")
        self._fault, self._unanswered_since = f"connecting to {address}", math.inf
        self.clock_set_back()
        self._news = self.create_guard_condition(self._on_news)
        self._link = Child(self._settings.command, self._news.trigger)
        kind = messages.twist_type(self.robot.stamped_cmd_vel)
        self.create_subscription(kind, "cmd_vel", self._on_command, either_qos())
        self.cycle_timer(self._poll)
        self.wall_timer(1.0, self._tend_link)

    def clock_set_back(self) -> None:
        self._commanded_at = self._battery_at = -math.inf

    def health(self) -> Health:
        state = self._readings.state
        if self._fault or state is None:
            return Health(ERROR, self._fault)
        values = {"volts": f"{self._calibration.volts(state.motor_voltage):.2f}"}
        if not self._model.turret and state.status & EMERGENCY_STOP:
            return Health(ERROR, "the robot's emergency stop is pressed", values)
        return Health(values=values)

    def close(self) -> None:
        self._link.close()  # its last word is a stop
        super().close()

    def _on_command(self, message: Any) -> None:
        self._commanded_at = self.now()
        self._send()

    def _poll(self) -> None:
        if self.now() - self._commanded_at > 1.5 * self.robot.period_s:
            self._send()

    def _send(self) -> None:
        v, w = self._io.command(self.now())
        v = math.copysign(min(abs(v), self.robot.max_speed), v)
        w = math.copysign(min(abs(w), self.robot.max_turn_rate), w)
        rates = self._calibration.rates(self._model, v, w, self._readings.turret_lead)
        self._link.send((0, 0, 0) if self._fault else rates)
        self._unanswered_since = min(self._unanswered_since, time.monotonic())

    def _on_news(self) -> None:
        for news in self._link.received():
            self._fault, self._unanswered_since = news.get("error", ""), math.inf
            if not self._fault:
                self._publish(State(**news["state"]))

    def _tend_link(self) -> None:
        if self._link.ended or time.monotonic() - self._unanswered_since > LINK_PATIENCE_S:
            self._fault, self._unanswered_since = "the link process failed; restarting it", math.inf
            self._link.close()
            self._link = Child(self._settings.command, self._news.trigger)

    def _publish(self, state: State) -> None:
        now, base = self.now(), self._readings
        base.update(state)
        self._checkpoint.write(*base.odometry, state.time_ms, *state.pose[:3])
        self._io.publish(now, base.odometry, base.velocity, base.ranges, base.bumpers)
        if now - self._battery_at >= BATTERY_EVERY_S:
            self._battery_at = now
            self._batteries.publish(self._battery(state, now))

    def _battery(self, state: State, now: float) -> BatteryState:
        volts = self._calibration.volts(state.motor_voltage)
        battery = messages.battery_to_ros(messages.stamp_to_ros(now), volts=volts)
        if self._model.turret:  # a 200 does not say
            battery.power_supply_status = battery.POWER_SUPPLY_STATUS_UNKNOWN
        elif state.status & CHARGING:
            battery.power_supply_status = battery.POWER_SUPPLY_STATUS_CHARGING
        elif state.status & PLUGGED_IN:
            battery.power_supply_status = battery.POWER_SUPPLY_STATUS_FULL
        else:
            battery.power_supply_status = battery.POWER_SUPPLY_STATUS_DISCHARGING
        return battery
