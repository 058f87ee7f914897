"""All that the panel shows, with its age. It is polled, so no ROS thread ever touches Qt."""

import math
import time
from collections import deque
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Float32

from postman_robot.monitor.building import Building
from postman_robot.nodes import messages
from postman_robot.nodes.client import Robot
from postman_robot.nodes.health_board import LEVELS, HealthBoard
from postman_robot.nodes.inbox import LATCHED, Inbox, either_qos
from postman_robot.site.geometry import Pose

STALE_AFTER_S, COST_WINDOW_S = 2.0, 900.0


class Feed:
    """Ages are by the wall clock, which goes on when a simulation stops."""

    def __init__(self, robot: Robot) -> None:
        self.building: Building | None = None
        self.status: dict[str, Any] = {}
        self.pose: Pose | None = None
        self.route: list[tuple[float, float]] = []
        self.ranges: list[float] = []  # from the centre, counter-clockwise from straight ahead
        self.confidence = 0.0
        self.costs = deque[tuple[float, float]]()
        self.fault = ""
        self._robot, node = robot, robot.node
        self._board = HealthBoard(node)
        self._inboxes = {
            "pose": Inbox(node, PoseStamped, "pose", either_qos()),
            "sectors": Inbox(node, LaserScan, "sectors", either_qos()),
            "confidence": Inbox(node, Float32, "localiser/confidence", either_qos()),
            "route": Inbox(node, Path, "route", LATCHED),
        }
        self._heard_at = dict.fromkeys([*self._inboxes, "status"], -math.inf)

    def age_s(self, name: str) -> float:
        """Return the seconds since status, pose, sectors or confidence last came."""
        return time.monotonic() - self._heard_at[name]

    def fresh(self, name: str) -> bool:
        """Say whether that is recent enough to trust."""
        return self.age_s(name) < STALE_AFTER_S

    def poll(self) -> None:
        """Take in what has come."""
        new = {name: got for name, inbox in self._inboxes.items() if (got := inbox.newest())}
        self._heard_at |= dict.fromkeys(new, time.monotonic())
        if "pose" in new:
            self.pose = messages.pose_from_ros(new["pose"].pose)
        if "sectors" in new:
            self.ranges = list(new["sectors"].ranges)
        if "confidence" in new:
            self.confidence = new["confidence"].data
        if "route" in new:
            self.route = [(p.pose.position.x, p.pose.position.y) for p in new["route"].poses]
        try:
            self.building = self._robot.known_building()
            if status := self._robot.new_status():
                self._take_status(status)
        except ValueError as error:
            self.fault = str(error)

    def health(self) -> list[tuple[str, str, str]]:
        """Return the name, level and message of this robot's nodes, the worst first."""
        rows = []
        for status in sorted(self._board.read(), key=lambda status: status.level, reverse=True):
            namespace, _, node = status.name.partition(":")[0].rpartition("/")
            if namespace.strip("/") == self._robot.namespace.strip("/"):
                part = status.name.removesuffix(": status").partition(":")
                rows.append((node + "".join(part[1:]), LEVELS[status.level], status.message))
        return rows

    def _take_status(self, status: dict[str, Any]) -> None:
        self.status, self.fault, now = status, "", status["time"]
        self._heard_at["status"] = time.monotonic()
        if self._heard_at["pose"] == -math.inf and status["position"]:  # an outside navigator's
            self.pose = (status["position"][0], status["position"][1], math.nan)
        if self.costs and not 0 <= now - self.costs[-1][0] < COST_WINDOW_S:
            self.costs.clear()
        if not self.costs or now - self.costs[-1][0] >= 1:
            self.costs.append((now, status["cost_now"]))
        while now - self.costs[0][0] > COST_WINDOW_S:
            self.costs.popleft()
