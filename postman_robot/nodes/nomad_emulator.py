"""An emulated Nomad on the site's map, which the driver reaches only through its protocol."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
from nav_msgs.msg import Odometry
from sensor_msgs.msg import BatteryState

from postman_robot.nodes import messages
from postman_robot.nodes.simulated import SimulatedShell, Truth
from postman_robot.nomad.addresses import DEFAULT_PORT, LOOPBACK, emulator_place
from postman_robot.nomad.emulator import Emulator
from postman_robot.nomad.server import EmulatorServer
from postman_robot.simulation.base import SimulatedBase


class NomadEmulatorNode(SimulatedShell):
    """Runs ahead of real time only when the driver has read each step."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("nomad_emulator", parameters)
        about = f"{LOOPBACK}:PORT, or a path to link to a pseudo-terminal"
        place = emulator_place(self.setting("address", f"{LOOPBACK}:{DEFAULT_PORT}", about))
        # The driver's polling takes up one cycle of the profile's delay.
        delay_s = max(0.0, self.robot.command_delay_s - self.robot.period_s)
        robot = dataclasses.replace(self.robot, command_delay_s=delay_s)
        emulator = Emulator(SimulatedBase(self.world, robot, self.start.pose, self.seed))
        emulator.step()
        self._server = EmulatorServer(emulator, place)
        self._batteries = self.inbox(BatteryState, "battery_state")
        self._read_s = -1.0
        self.create_subscription(Odometry, "odom", self._on_odometry, 1)
        self.trigger("sim/unplug", lambda: self._plug(False))
        self.trigger("sim/plug", lambda: self._plug(True))

    def ready(self) -> bool:
        return self._read_s >= self.truth.time - 1e-3

    def advance(self) -> Truth:
        emulator, start = self._server.emulator, self.start
        battery = self._batteries.newest()
        if battery and battery.percentage >= 0 and self.robot.battery_curve:  # not NaN
            volts, percents = zip(*self.robot.battery_curve, strict=True)
            emulator.volts = float(np.interp(100 * battery.percentage, percents, volts))
            emulator.charging = (
                battery.power_supply_status != battery.POWER_SUPPLY_STATUS_DISCHARGING
            )
        self._server.step()
        base = emulator.base
        return Truth(start.time + base.time, start.contacts + base.contacts, base.true_pose)

    def close(self) -> None:
        self._server.close()
        super().close()

    def _on_odometry(self, message: Odometry) -> None:
        self._read_s = messages.stamp_from_ros(message.header.stamp)
        self.hurry()

    def _plug(self, plugged: bool) -> str:
        self._server.plugged = plugged
        return "the cable is in" if plugged else "the cable is out"
