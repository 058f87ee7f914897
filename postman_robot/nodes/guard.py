"""The guard, which publishes cmd_vel and owns the emergency stop."""

import math
import time
from collections.abc import Mapping
from typing import Any

import numpy as np
from geometry_msgs.msg import TwistStamped
from rclpy.qos import qos_check_compatible
from std_msgs.msg import Bool, Float64MultiArray, Header, String, UInt8MultiArray

from postman_robot.navigation.guard import STALE_S, STOP, Guard
from postman_robot.nodes import messages
from postman_robot.nodes.goals import EMERGENCY_STOP
from postman_robot.nodes.inbox import LATCHED, either_qos, type_name
from postman_robot.nodes.percepts import blank_percept, percept_from_ros
from postman_robot.nodes.shell import ERROR, WARN, Health, Shell
from postman_robot.nodes.state import Latch
from postman_robot.site.geometry import Velocity

SENSOR_PATIENCE_S, ZEROS_FOR_S = 1.0, 2.0


class GuardNode(Shell):
    """Answers each wanted velocity at once, and stops the robot by the wall clock if none comes.

    At rest it falls silent, so that the base's own docking can drive.
    """

    has_ros_timers = False

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("guard", parameters)
        self._drives = self.setting("drives", True, "false if an outside navigator sends cmd_vel")
        self._blank = blank_percept(self.robot)
        self.clock_set_back()
        self._stop = Latch(self.state_dir / "emergency_stop")
        self._hold: str | None = None
        self._lost, self._reason, self._interventions = False, "", 0
        self._asked_wall, self._quiet_from = -math.inf, math.inf

        self._kind = messages.twist_type(self.robot.stamped_cmd_vel)
        self._commands = self.publisher(self._kind, "cmd_vel")
        self._cycles = self.publisher(Header, "control_cycle", 1)
        self._holds = self.publisher(String, "guard/hold", LATCHED)
        self._percepts = self.inbox(Float64MultiArray, "percept")
        self._bumpers = self.inbox(UInt8MultiArray, "bumper", either_qos(10))
        self._losses = self.inbox(Bool, "localiser/lost", LATCHED)
        self.cycle_topic(TwistStamped, "wanted_velocity", self._on_wanted)
        self.trigger("emergency_stop", lambda: self._set_stop(True))
        self.trigger("release", lambda: self._set_stop(False))

    def clock_set_back(self) -> None:
        self._guard = Guard(self.robot)
        self._asked_at = self._sensed_at = -math.inf

    def health(self) -> Health:
        values = {"interventions": self._interventions, "last_reason": self._reason}
        if self._drives and (fault := self._base_fault()):
            return Health(ERROR, fault, values)
        return (
            Health(WARN, f"holding: {self._hold}", values) if self._hold else Health(values=values)
        )

    def close(self) -> None:
        self._send(STOP, insist=self._drives)
        super().close()

    def _base_fault(self) -> str:
        topic = self._commands.topic_name
        listeners = self.get_subscriptions_info_by_topic(topic)
        types = {info.topic_type for info in listeners}
        if not types:
            return f"no base listens to {topic}"
        if type_name(self._kind) not in types:
            return f"the base wants {min(types)} on {topic}; change stamped_cmd_vel in the profile"
        if not self._commands.get_subscription_count():
            wanted = listeners[0].qos_profile
            cause = qos_check_compatible(self._commands.qos_profile, wanted)[1].strip("; ")
            return f"the base's QoS on {topic} does not match: {cause or 'cause unknown'}"
        return ""

    def _set_stop(self, on: bool) -> str:
        try:
            self._stop.set(on)
        finally:
            self._update_hold(self.now())
            self._send(STOP, insist=on)
        return "stopped until released" if on else "released"

    def _on_wanted(self, message: TwistStamped) -> None:
        # The cycle's own stamp may be ahead of this node's /clock, which comes separately.
        now = self.now()
        now = max(now, min(messages.stamp_from_ros(message.header.stamp), now + STALE_S))
        self._asked_at, self._asked_wall = now, time.monotonic()
        self._sense(now)
        self._update_hold(now)
        self._guard.request(now, messages.twist_from_ros(message))
        velocity, reason = (STOP, "") if self._hold else self._guard.command(now)
        self._send(velocity, insist=self._stop.on)
        self._cycles.publish(message.header)
        if reason:
            self._interventions, self._reason = self._interventions + 1, reason

    def on_beat(self) -> None:
        now = self.now()
        if max(now - self._asked_at, time.monotonic() - self._asked_wall) >= STALE_S - 1e-6:
            self._sense(now)
            self._update_hold(now)
            self._send(STOP, insist=self._stop.on)

    def _sense(self, now: float) -> None:
        for message in self._bumpers.take():
            self._guard.bump(now, np.asarray(message.data) > 0)
        if message := self._losses.newest():
            self._lost = message.data
        if (message := self._percepts.newest()) and (
            percept := percept_from_ros(message, self._blank)
        ):
            self._guard.sense(percept)
            rings = zip(self.robot.sensors, percept.ages, strict=True)
            if all(age <= ring.sweep_s + STALE_S for ring, age in rings):
                self._sensed_at = now

    def _update_hold(self, now: float) -> None:
        if self._stop.on:
            hold = EMERGENCY_STOP
        elif silent := self.heartbeat.silent():
            hold = f"waiting for {', '.join(silent)}"
        elif self._drives and now - self._sensed_at > SENSOR_PATIENCE_S:
            hold = "no fresh sensor readings"
        else:
            hold = "the robot is lost" if self._lost else ""
        if hold != self._hold:
            self._hold = hold
            self._holds.publish(String(data=hold))

    def _send(self, velocity: Velocity, insist: bool) -> None:
        wall = time.monotonic()
        if any(velocity) or self._quiet_from == math.inf:
            self._quiet_from = wall + ZEROS_FOR_S
        if insist or (self._drives and wall < self._quiet_from):
            stamp = self.get_clock().now().to_msg() if self.robot.stamped_cmd_vel else None
            self._commands.publish(messages.twist_to_ros(velocity, self.base_frame, stamp))
