"""Telling the base to stop when the guard cannot."""

from typing import Any

from postman_robot.nodes import messages
from postman_robot.nodes.shell import Shell


class LastResort:
    """Publishes zeros on cmd_vel while a guard that was running is dead or frozen.

    The publisher exists only for that time, so a working guard is the only one on the topic.
    """

    def __init__(self, node: Shell) -> None:
        self._node, self._guard_seen = node, False
        self._publisher: Any = None

    def watch(self) -> None:
        """Call this every heartbeat."""
        node, stamped = self._node, self._node.robot.stamped_cmd_vel
        if not node.heartbeat.is_silent("guard"):
            self._guard_seen = True
            if self._publisher:
                node.destroy_publisher(self._publisher)
                self._publisher = None
        elif self._guard_seen:
            self._publisher = self._publisher or node.publisher(
                messages.twist_type(stamped), "cmd_vel"
            )
            stamp = node.get_clock().now().to_msg() if stamped else None
            self._publisher.publish(messages.twist_to_ros((0.0, 0.0), node.base_frame, stamp))
