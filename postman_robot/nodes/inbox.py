"""Subscriptions that a node empties once a cycle, instead of being woken for every message."""

from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def either_qos(depth: int = 1) -> QoSProfile:
    """A best-effort subscription hears reliable and best-effort publishers alike."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


def type_name(kind: Any) -> str:
    """Return a message type's ROS name, such as std_msgs/msg/Bool."""
    return f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"


class _NeverRun(ReentrantCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


def keep_from_waking(subscription: Any) -> None:
    """Leave a subscription out of the executor's waits. Only `take_all` then reads it."""
    subscription.callback_group = _NeverRun()


def take_all(subscription: Any) -> list[Any]:
    """Return the messages that a subscription holds, oldest first."""
    messages = []
    with (handle := subscription.handle):
        while taken := handle.take_message(subscription.msg_type, False):
            messages.append(taken[0])
    return messages


class Inbox:
    """Waking the executor costs ten times as much as taking a message, and a ring sends many."""

    def __init__(self, node: Node, kind: Any, topic: str, qos: QoSProfile | int = 1) -> None:
        self._node, self._kind = node, kind
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._subscription = node.create_subscription(
            kind, topic, lambda message: None, qos, event_callbacks=quiet
        )
        keep_from_waking(self._subscription)

    def take(self) -> list[Any]:
        """Return the messages that have come since the last call, oldest first."""
        return take_all(self._subscription)

    def newest(self) -> Any:
        """Return the last of those messages, or None."""
        messages = self.take()
        return messages[-1] if messages else None

    def why_silent(self) -> str:
        """Name the likely cause of a silence."""
        topic, wanted = self._subscription.topic_name, type_name(self._kind)
        types = {info.topic_type for info in self._node.get_publishers_info_by_topic(topic)}
        if not types:
            return f"nobody publishes {topic}"
        if wanted not in types:
            return f"{topic} is {', '.join(sorted(types))}, not {wanted}"
        return f"{topic} is silent, or sends nothing usable"
