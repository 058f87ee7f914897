"""A small Python client for a running robot, which the panel and the commands use too."""

import json
import os
import secrets
import time
from collections.abc import Callable
from typing import Any, TypeVar

from rclpy.context import Context
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.validate_namespace import validate_namespace
from std_msgs.msg import String
from std_srvs.srv import Trigger

from postman_robot.monitor.building import Building
from postman_robot.nodes.inbox import LATCHED, Inbox

STATUS_VERSION, POLL_S = 1, 0.005
STOPS = ("emergency_stop", "pause")

T = TypeVar("T")


class Robot:
    """Reaches the graph by the ROS settings of the environment. Use it from one thread.

    Each control returns the robot's answer. It raises ValueError if the robot refuses, and
    TimeoutError if nobody answers within `timeout_s`.
    """

    def __init__(self, namespace: str = "", timeout_s: float = 10.0) -> None:
        self.namespace, self.timeout_s = f"/{namespace.strip('/')}", timeout_s
        try:
            validate_namespace(self.namespace)
        except InvalidNamespaceException:
            raise ValueError(f"'{namespace}' is not a valid ROS namespace") from None
        self._context = Context()  # its own, so that it fits in any program, with or without rclpy
        self._context.init([], initialize_logging=False)
        self.node = Node(
            f"operator_{secrets.token_hex(4)}",
            context=self._context,
            namespace=self.namespace,
            enable_rosout=False,
            start_parameter_services=False,
        )
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._clients = {name: self.node.create_client(Trigger, name) for name in STOPS}
        self._statuses = Inbox(self.node, String, "status", LATCHED)
        self._sites = Inbox(self.node, String, "site", LATCHED)
        self._building: Building | None = None

    def status(self) -> dict[str, Any]:
        """Wait for the next status: what the robot is doing and why, its letters and battery."""
        self._statuses.take()
        return self._wait(self.new_status, "status")

    def building(self) -> Building:
        """Return the site's places and a picture of its map."""
        return self._wait(self.known_building, "site")

    def pause(self) -> str:
        """Drop the errand and stand still until `resume`."""
        return self._call("pause")

    def resume(self) -> str:
        """Go on with the errands."""
        return self._call("resume")

    def emergency_stop(self) -> str:
        """Stop, whoever is driving, until `release`."""
        return self._call("emergency_stop")

    def release(self) -> str:
        """End the emergency stop."""
        return self._call("release")

    def confirm(self) -> str:
        """Confirm the handover that the robot waits for."""
        return self._call("confirm_handover")

    def send_to(self, place: str) -> str:
        """Send the robot to a place, even while paused. It returns as the robot sets off."""
        return self._call(f"send_to/{self.building().find(place).topic}")

    def add_letter(self, office: str) -> str:
        """Enter a letter that waits at an office."""
        return self._call(f"add_letter/{self.building().find(office, office=True).topic}")

    def close(self) -> None:
        """Leave the graph."""
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()

    def __enter__(self) -> "Robot":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def new_status(self) -> dict[str, Any] | None:
        """Return the status that has come since the last call, if any, without waiting."""
        if not (message := self._statuses.newest()):
            return None
        try:
            status = dict(json.loads(message.data))
        except (ValueError, TypeError):
            status = {}
        if status.get("version") != STATUS_VERSION:
            topic = self.node.resolve_topic_name("status")
            raise ValueError(f"{topic} is not from this version of postman_robot")
        return status

    def known_building(self) -> Building | None:
        """Return the latest description of the site, if any, without waiting."""
        if message := self._sites.newest():
            self._building = Building.from_json(json.loads(message.data))
        return self._building

    def request(self, service: str) -> Callable[[], str | None]:
        """Prepare a call that never blocks. Poll the result until it answers or raises."""
        if service not in self._clients:
            self._clients[service] = self.node.create_client(Trigger, service)
        client, deadline = self._clients[service], time.monotonic() + self.timeout_s
        future: Any = None

        def poll() -> str | None:
            nonlocal future
            if future is None and client.service_is_ready():
                if service not in STOPS and self.node.count_publishers("guard/hold") > 1:
                    raise ValueError("several robots answer here; give each its own namespace")
                future = client.call_async(Trigger.Request())
            if future is not None:
                for _ in range(3):  # to take the answer, and to hand it over
                    self._executor.spin_once(0)
                if future.done():
                    if not future.result().success:
                        raise ValueError(future.result().message)
                    return str(future.result().message)
            if time.monotonic() < deadline:
                return None
            if future is None:
                raise self._absent(service)
            client.remove_pending_request(future)
            raise TimeoutError(f"{service} was sent but not answered; it may still take effect")

        return poll

    def _call(self, service: str) -> str:
        poll = self.request(service)
        while (answer := poll()) is None:
            time.sleep(POLL_S)
        return answer

    def _wait(self, read: Callable[[], T | None], topic: str) -> T:
        deadline = time.monotonic() + self.timeout_s
        while (value := read()) is None:
            if time.monotonic() > deadline:
                raise self._absent(topic)
            time.sleep(POLL_S)
        return value

    def whereabouts(self) -> str:
        """Say where this client looks, and in which other namespaces there are robots."""
        nodes = self.node.get_node_names_and_namespaces()
        others = sorted({space for name, space in nodes if name == "guard"} - {self.namespace})
        hint = f"; there are robots in {', '.join(others)}" if others else ""
        domain = os.environ.get("ROS_DOMAIN_ID") or 0
        return f"namespace {self.namespace}, ROS_DOMAIN_ID {domain}{hint}"

    def _absent(self, name: str) -> TimeoutError:
        return TimeoutError(f"no robot offers {name} in {self.whereabouts()}")
