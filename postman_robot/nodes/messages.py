"""Plain values to and from standard messages."""

import math
from array import array
from typing import Any

from builtin_interfaces.msg import Duration, Time
from geometry_msgs.msg import PoseStamped, TransformStamped, Twist, TwistStamped
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Float32MultiArray

from postman_robot.site.geometry import Pose, Velocity


def stamp_to_ros(seconds: float) -> Time:
    whole, nanoseconds = divmod(round(seconds * 1e6) * 1000, 10**9)
    return Time(sec=whole, nanosec=nanoseconds)


def stamp_from_ros(stamp: Time | Duration) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def duration_to_ros(seconds: float) -> Duration:
    stamp = stamp_to_ros(min(max(seconds, 0.0), 1e9))
    return Duration(sec=stamp.sec, nanosec=stamp.nanosec)


def set_pose(position: Any, orientation: Any, pose: Pose) -> None:
    """Write a planar pose into a message's point or vector, and its quaternion."""
    position.x, position.y = float(pose[0]), float(pose[1])
    orientation.z, orientation.w = math.sin(pose[2] / 2), math.cos(pose[2] / 2)


def _planar(position: Any, q: Any) -> Pose:
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w**2 + q.x**2 - q.y**2 - q.z**2)
    return position.x, position.y, yaw


def pose_to_ros(pose: Pose, frame: str, stamp: Time) -> PoseStamped:
    message = PoseStamped()
    message.header.frame_id, message.header.stamp = frame, stamp
    set_pose(message.pose.position, message.pose.orientation, pose)
    return message


def pose_from_ros(pose: Any) -> Pose:
    """Read a geometry_msgs/Pose."""
    return _planar(pose.position, pose.orientation)


def transform_to_ros(pose: Pose, parent: str, child: str, stamp: Time) -> TransformStamped:
    message = TransformStamped(child_frame_id=child)
    message.header.frame_id, message.header.stamp = parent, stamp
    set_pose(message.transform.translation, message.transform.rotation, pose)
    return message


def transform_from_ros(message: TransformStamped) -> Pose:
    return _planar(message.transform.translation, message.transform.rotation)


def twist_type(stamped: bool) -> Any:
    return TwistStamped if stamped else Twist


def twist_to_ros(velocity: Velocity, frame: str = "", stamp: Time | None = None) -> Any:
    """Make a TwistStamped if there is a stamp, else a Twist."""
    message = twist_type(stamp is not None)()
    twist = getattr(message, "twist", message)
    twist.linear.x, twist.angular.z = float(velocity[0]), float(velocity[1])
    if stamp is not None:
        message.header.frame_id, message.header.stamp = frame, stamp
    return message


def twist_from_ros(message: Any) -> Velocity:
    """Read a Twist, or anything that holds one as `twist`."""
    twist = getattr(message, "twist", message)
    return twist.linear.x, twist.angular.z


def floats_to_ros(values: Any) -> Float32MultiArray:
    return Float32MultiArray(data=array("f", values))


def battery_to_ros(stamp: Time, percent: float = math.nan, volts: float = math.nan) -> BatteryState:
    """Make a state that says, with NaN, that all else is unknown."""
    state = BatteryState(percentage=percent / 100, voltage=volts, present=True)
    state.header.stamp = stamp
    state.current = state.temperature = math.nan
    state.charge = state.capacity = state.design_capacity = math.nan
    return state
