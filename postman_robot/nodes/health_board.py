"""The latest word of each node on /diagnostics."""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node

from postman_robot.nodes.inbox import Inbox, either_qos

STALE_AFTER_S, MOST_ENTRIES = 4.0, 1000
LEVELS = {
    DiagnosticStatus.OK: "ok",
    DiagnosticStatus.WARN: "warning",
    DiagnosticStatus.ERROR: "error",
    DiagnosticStatus.STALE: "stale",
}


class HealthBoard:
    """Call `read` about once a second, since silence is timed from it."""

    def __init__(self, node: Node) -> None:
        self._reports = Inbox(node, DiagnosticArray, "/diagnostics", either_qos(200))
        self._heard: dict[str, tuple[DiagnosticStatus, float]] = {}

    def read(self) -> list[DiagnosticStatus]:
        """Return every entry by name. One that has fallen silent is stale."""
        now = time.monotonic()
        for report in self._reports.take():
            for status in report.status:
                if status.name in self._heard or len(self._heard) < MOST_ENTRIES:
                    self._heard[status.name] = status, now
        for status, heard_at in self._heard.values():
            if (silent_s := now - heard_at) > STALE_AFTER_S:
                status.level, status.message = status.STALE, f"silent for {silent_s:.0f} s"
        return [self._heard[name][0] for name in sorted(self._heard)]


def as_tree(statuses: list[DiagnosticStatus]) -> list[DiagnosticStatus]:
    """Name entries as paths, under groups that are as bad as their worst member."""
    tree: dict[str, DiagnosticStatus] = {}
    for status in statuses:
        parts = ["", "Robot", *filter(None, status.name.removesuffix(": status").split("/"))]
        level = min(status.level, status.ERROR)  # a group with a silent member has an error
        for depth in range(2, len(parts)):
            name = "/".join(parts[:depth])
            group = tree.setdefault(name, DiagnosticStatus(name=name, message="ok"))
            if level > group.level:
                group.level, group.message = level, f"{parts[-1]}: {status.message}"
        tree["/".join(parts)] = DiagnosticStatus(
            level=status.level,
            name="/".join(parts),
            message=status.message,
            hardware_id=status.hardware_id,
            values=status.values,
        )
    return list(tree.values())
