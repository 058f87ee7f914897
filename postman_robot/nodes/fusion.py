"""Fuses the rings once a control cycle. Its timer is the tick of the whole control chain."""

import math
from array import array
from collections.abc import Mapping
from typing import Any

import numpy as np
from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Float32MultiArray, Float64MultiArray

from postman_robot.navigation.guard import STALE_S
from postman_robot.nodes import messages
from postman_robot.nodes.inbox import either_qos
from postman_robot.nodes.percepts import blank_percept, percept_to_ros
from postman_robot.nodes.ring_input import RingInput
from postman_robot.nodes.shell import ERROR, WARN, Health, Shell
from postman_robot.sensing.fusion import Fusion, Percept
from postman_robot.site.geometry import Pose, Velocity

JUMP_M, JUMP_SHOWN_S = 0.5, 30.0


class FusionNode(Shell):
    """Publishes nothing without fresh odometry, which stops the robot."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("fusion", parameters)
        self.setting("beta", 2.0, "features are exp(-beta d), with d in metres", (0.1, 10))
        self._percept = blank_percept(self.robot)
        self._rings = [RingInput(self, ring) for ring in self.robot.sensors]
        self._odometry = self.inbox(Odometry, "odom", either_qos())
        self._percepts = self.publisher(Float64MultiArray, "percept", 1)
        self._features = self.publisher(Float32MultiArray, "features")
        self._sectors = self.publisher(LaserScan, "sectors")
        self.clock_set_back()
        self.cycle_timer(self._tick)

    def clock_set_back(self) -> None:
        self._fusion = Fusion(self.robot)
        self._motion: tuple[Pose, Velocity] | None = None
        self._moved_at = self._jumped_at = self._ticked_at = -math.inf
        self._not_finite = False

    def health(self) -> Health:
        if self._motion is None or self.now() - self._moved_at > 1:
            return Health(
                ERROR, "odom sends NaN" if self._not_finite else self._odometry.why_silent()
            )
        faults = [ring.fault() for ring in self._rings]
        for ring, age, fault in zip(self._rings, self._percept.ages, faults, strict=True):
            if age > ring.ring.sweep_s + STALE_S:
                return Health(ERROR, fault)
        if self.now() - self._jumped_at < JUMP_SHOWN_S:
            return Health(WARN, "the odometry jumped")
        return Health(values={"nearest_m": f"{self._percept.distances.min():.2f}"})

    def _tick(self) -> None:
        now = self.now()
        if message := self._odometry.newest():
            self._take_odometry(now, message)
        if self._motion is None or now - self._moved_at > STALE_S - 1e-6:
            return
        seconds, self._ticked_at = min(now - self._ticked_at, STALE_S), now
        ranges = np.concatenate([ring.take(seconds, self._motion[1]) for ring in self._rings])
        self._fusion.beta = self.get_parameter("beta").value
        self._percept = self._fusion.update(now, *self._motion, ranges)
        self._percepts.publish(percept_to_ros(self._percept))
        self._features.publish(messages.floats_to_ros(self._percept.features))
        if self._sectors.get_subscription_count():
            self._sectors.publish(self._scan(self._percept))

    def _take_odometry(self, now: float, message: Odometry) -> None:
        pose = messages.pose_from_ros(message.pose.pose)
        velocity = messages.twist_from_ros(message.twist)
        self._not_finite = not math.isfinite(sum(pose) + sum(velocity))
        if self._not_finite:
            return
        reach_m = JUMP_M + self.robot.max_speed * min(now - self._moved_at, 1.0)
        if self._motion and math.dist(pose[:2], self._motion[0][:2]) > reach_m:
            self._jumped_at = now
        self._motion, self._moved_at = (pose, velocity), now

    def _scan(self, percept: Percept) -> LaserScan:
        step = math.tau / len(percept.distances)
        scan = LaserScan(angle_max=math.tau - step, angle_increment=step, range_max=10.0)
        scan.header.frame_id, scan.header.stamp = (
            self.base_frame,
            messages.stamp_to_ros(percept.time),
        )
        scan.ranges = array("f", percept.distances + self.robot.radius_m)
        return scan
