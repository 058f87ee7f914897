"""The topics of a base, for the simulator, the Gazebo bridge and the Nomad driver alike."""

import math
from array import array
from typing import Any

import numpy as np
from nav_msgs.msg import Odometry
from numpy.typing import NDArray
from sensor_msgs.msg import LaserScan, Range
from std_msgs.msg import UInt8MultiArray
from tf2_msgs.msg import TFMessage

from postman_robot.nodes import messages
from postman_robot.nodes.inbox import LATCHED, either_qos
from postman_robot.nodes.shell import Shell
from postman_robot.site import SensorRing
from postman_robot.site.geometry import Pose, Velocity

STALE_COMMAND_S = 0.3


class BaseIO:
    """Publishes readings and takes commands."""

    def __init__(self, node: Shell) -> None:
        self._node, robot = node, node.robot
        kind = messages.twist_type(robot.stamped_cmd_vel)
        self.commands = node.inbox(kind, "cmd_vel", either_qos())
        self._command, self._commanded_at = (0.0, 0.0), -math.inf
        self._odometry = node.publisher(Odometry, "odom")
        self._bumpers = node.publisher(UInt8MultiArray, "bumper")
        self._tf = node.publisher(TFMessage, "/tf", 100)
        self._odometry_message = Odometry(child_frame_id=node.base_frame)
        self._odometry_message.header.frame_id = node.odom_frame
        self._rings = [_RingOutput(node, ring) for ring in robot.sensors]
        mounts = [mount for ring in self._rings for mount in ring.mounts]
        node.publisher(TFMessage, "/tf_static", LATCHED).publish(TFMessage(transforms=mounts))

    def command(self, time: float) -> Velocity:
        """Return the velocity to drive at: zero once commands are stale by the clock of `time`."""
        if message := self.commands.newest():
            self._command, self._commanded_at = messages.twist_from_ros(message), time
        fresh = 0 <= time - self._commanded_at < STALE_COMMAND_S - 1e-6
        return self._command if fresh and math.isfinite(sum(self._command)) else (0.0, 0.0)

    def publish(
        self,
        time: float,
        odometry: Pose,
        velocity: Velocity,
        ranges: NDArray[np.float64],
        bumpers: NDArray[np.bool_],
    ) -> None:
        """Publish one cycle. `ranges` holds every beam, with NaN where there is no new reading."""
        node, stamp, message = self._node, messages.stamp_to_ros(time), self._odometry_message
        for output, beams in zip(self._rings, node.robot.ring_slices.values(), strict=True):
            output.publish(stamp, ranges[beams].tolist())
        if len(bumpers):
            self._bumpers.publish(UInt8MultiArray(data=array("B", bumpers.tobytes())))
        message.header.stamp = stamp
        messages.set_pose(message.pose.pose.position, message.pose.pose.orientation, odometry)
        message.twist.twist.linear.x, message.twist.twist.angular.z = map(float, velocity)
        self._odometry.publish(message)
        if self._tf.get_subscription_count():
            transform = messages.transform_to_ros(odometry, node.odom_frame, node.base_frame, stamp)
            self._tf.publish(TFMessage(transforms=[transform]))


class _RingOutput:
    """A lidar is one LaserScan; any other ring is a Range per sensor, each in its own frame."""

    def __init__(self, node: Shell, ring: SensorRing) -> None:
        self._messages: list[Any]
        if ring.kind == "lidar":
            poses = {ring.name: (0.0, 0.0, 0.0)}
            scan = LaserScan(range_min=float(ring.min_m), range_max=float(ring.max_m))
            scan.angle_min, scan.angle_max = ring.first_angle, float(ring.angles[-1])
            scan.angle_increment, scan.scan_time = ring.angle_step, node.robot.period_s
            self._messages = [scan]
        else:
            poses = {
                f"{ring.name}_{i}": (
                    ring.ring_radius_m * math.cos(angle),
                    ring.ring_radius_m * math.sin(angle),
                    angle,
                )
                for i, angle in enumerate(ring.angles)
            }
            self._messages = [
                Range(
                    radiation_type=Range.INFRARED if ring.kind == "ir" else Range.ULTRASOUND,
                    field_of_view=ring.cone,
                    min_range=float(ring.min_m),
                    max_range=float(ring.max_m),
                )
                for _ in poses
            ]
        self._ring, self.mounts = ring, []
        for message, (name, pose) in zip(self._messages, poses.items(), strict=True):
            message.header.frame_id = node.frame(name)
            stamp = messages.stamp_to_ros(0)
            self.mounts += [
                messages.transform_to_ros(pose, node.base_frame, node.frame(name), stamp)
            ]
        depth = 4 * len(self._messages)
        self._publisher = node.publisher(type(self._messages[0]), ring.name, depth)

    def publish(self, stamp: Any, ranges: list[float]) -> None:
        if self._ring.kind != "lidar":
            for message, metres in zip(self._messages, ranges, strict=True):
                if not math.isnan(metres):
                    message.header.stamp, message.range = stamp, metres
                    self._publisher.publish(message)
        elif not all(map(math.isnan, ranges)):
            scan = self._messages[0]
            scan.header.stamp = stamp
            scan.ranges = array("f", [metres + self._ring.ring_radius_m for metres in ranges])
            self._publisher.publish(scan)
