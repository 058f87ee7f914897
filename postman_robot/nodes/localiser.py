"""Publishes the robot's pose each cycle: from our particle filter, or from an outside localiser."""

import math
from collections.abc import Mapping
from typing import Any

from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from std_msgs.msg import Bool, Float32, Float64MultiArray
from tf2_msgs.msg import TFMessage

from postman_robot.nodes import messages
from postman_robot.nodes.inbox import LATCHED, either_qos
from postman_robot.nodes.percepts import blank_percept, percept_from_ros
from postman_robot.nodes.shell import ERROR, Health, Shell
from postman_robot.nodes.state import POSE_FILE, Checkpoint
from postman_robot.sensing.fusion import Percept
from postman_robot.sensing.localiser import Localiser
from postman_robot.sensing.pose import compose
from postman_robot.site.geometry import Pose

TRANSFORM_PATIENCE_S = 3.0


class _PoseNode(Shell):
    has_ros_timers = False

    def __init__(self, parameters: Mapping[str, Any] | None) -> None:
        super().__init__("localiser", parameters)
        self.blank = blank_percept(self.robot)
        self.lost: bool | None = None
        self._poses = self.publisher(PoseStamped, "pose")
        self._lost_topic = self.publisher(Bool, "localiser/lost", LATCHED)
        self.cycle_topic(Float64MultiArray, "percept", self._on_percept)

    def locate(self, percept: Percept) -> tuple[Pose, bool]:
        """Return the pose on the map, and whether the robot is lost."""
        raise NotImplementedError

    def report(self, stamp: Any) -> None:
        """Publish what the skill does not wait for."""

    def _on_percept(self, message: Float64MultiArray) -> None:
        if percept := percept_from_ros(message, self.blank):
            pose, lost = self.locate(percept)
            if lost != self.lost:
                self.lost = lost
                self._lost_topic.publish(Bool(data=lost))
            stamp = messages.stamp_to_ros(percept.time)
            self._poses.publish(messages.pose_to_ros(pose, self.map_frame, stamp))
            self.report(stamp)


class LocaliserNode(_PoseNode):
    """Starts where it last was, or else at the start place."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__(parameters)
        start = self.setting("start", "", "place to start at; empty for the charger")
        seed = self.setting("seed", 0, "seed of the particle filter")
        pose = self.site.start_pose(start)
        self._checkpoint = Checkpoint(self.state_dir / POSE_FILE, 3)
        Localiser(self.site.require_map(), self.robot, pose, seed).update(self.blank)
        self._filter = Localiser(self.site.require_map(), self.robot, pose, seed)
        if saved := self._checkpoint.read():
            self._filter.reset((saved[0], saved[1], saved[2]), 0.25, 0.25)
        self._tf = self.publisher(TFMessage, "/tf", 100)
        self._confidence = self.publisher(Float32, "localiser/confidence")
        self.create_subscription(
            PoseWithCovarianceStamped, "initialpose", self._on_hint, either_qos()
        )

    def locate(self, percept: Percept) -> tuple[Pose, bool]:
        self._filter.update(percept)
        return self._filter.pose, bool(self._filter.lost)

    def report(self, stamp: Any) -> None:
        self._checkpoint.write(*self._filter.pose)
        self._confidence.publish(Float32(data=float(self._filter.confidence)))
        if self._tf.get_subscription_count():
            frames = self.map_frame, self.odom_frame
            transform = messages.transform_to_ros(self._filter.map_to_odom, *frames, stamp)
            self._tf.publish(TFMessage(transforms=[transform]))

    def health(self) -> Health:
        values = {"confidence": f"{self._filter.confidence:.2f}"}
        if self._filter.lost:
            return Health(ERROR, "lost: the sensors do not match the map; send initialpose", values)
        return Health(values=values)

    def _on_hint(self, message: PoseWithCovarianceStamped) -> None:
        pose, covariance = messages.pose_from_ros(message.pose.pose), message.pose.covariance
        if message.header.frame_id not in ("", self.map_frame) or not math.isfinite(sum(pose)):
            self.get_logger().error(f"initialpose must be finite and in the {self.map_frame} frame")
            return
        spreads = (math.sqrt(v) if 0 < v < 100 else 0.1 for v in (covariance[0], covariance[35]))
        self._filter.reset(pose, *spreads)


class OutsideLocaliserNode(_PoseNode):
    """Follows someone else's map->odom transform, such as AMCL's."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__(parameters)
        self._tf = self.inbox(TFMessage, "/tf", either_qos(100))
        self._map_to_odom, self._heard_at = (0.0, 0.0, 0.0), -math.inf

    def locate(self, percept: Percept) -> tuple[Pose, bool]:
        for transform in (t for message in self._tf.take() for t in message.transforms):
            frames = transform.header.frame_id, transform.child_frame_id
            if frames == (self.map_frame, self.odom_frame):
                self._map_to_odom = messages.transform_from_ros(transform)
                self._heard_at = percept.time
        lost = abs(percept.time - self._heard_at) > TRANSFORM_PATIENCE_S
        return compose(self._map_to_odom, percept.odometry), lost

    def health(self) -> Health:
        if self.lost:
            return Health(ERROR, f"no {self.map_frame}->{self.odom_frame} transform on /tf")
        return Health()
