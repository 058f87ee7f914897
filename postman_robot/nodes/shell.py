"""What every node has: the site, described parameters, time, a heartbeat and diagnostics."""

import functools
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import FloatingPointRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile
from std_srvs.srv import Trigger

from postman_robot.nodes.heartbeat import BEAT_S, Heartbeat
from postman_robot.nodes.inbox import Inbox, keep_from_waking, take_all
from postman_robot.nodes.state import default_state_dir
from postman_robot.site import Site, load_site

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR
BEATS_PER_REPORT, CLOCK_PATIENCE_S, CYCLE_CLEAR_S = 10, 2.0, 0.03

_shared_site = functools.cache(load_site)


def restart(timer: Any, seconds: float) -> None:
    """Have a timer fire `seconds` from now."""
    timer.timer_period_ns = max(1, round(seconds * 1e9))
    timer.reset()


class Health(NamedTuple):
    """A node's line in the diagnostics."""

    level: bytes = OK
    message: str = "ok"
    values: Mapping[str, object] = {}


class Shell(Node):
    """Do all slow set-up in the constructor: a node that stops beating for 3 s is killed."""

    checks_places = False
    has_ros_timers = True  # if not, /clock is read on demand and does not wake the node
    _lazy_clock: Any = None

    def __init__(self, name: str, parameters: Mapping[str, Any] | None = None) -> None:
        overrides = [Parameter(key, value=value) for key, value in (parameters or {}).items()]
        super().__init__(name, parameter_overrides=overrides)
        if not self.has_ros_timers and self.get_parameter("use_sim_time").value:
            self._lazy_clock = next(iter(self.subscriptions))  # rclpy's own, and the only one yet
            keep_from_waking(self._lazy_clock)
        site = self.setting("site", "", "site file; empty for the thesis's building")
        robot = self.setting("robot", "", "robot profile; empty for the site's own")
        folder = self.setting("state_dir", "", "folder of the mail ledger and other lasting state")
        peers = self.setting("peers", "", "names of the nodes to watch, separated by spaces")
        self.frame_prefix: str = self.setting("frame_prefix", "", "put before every frame name")
        self.site: Site = _shared_site(site or None, robot or None, self.checks_places)
        self.robot = self.site.robot
        self.state_dir = Path(folder or default_state_dir(self.site, self.get_namespace()))
        self.heartbeat = Heartbeat(self.state_dir, name, peers.split())
        self.map_frame = "map"  # shared by all robots
        self.odom_frame, self.base_frame = self.frame("odom"), self.frame("base_link")

        self._last_now = self._set_back_s = 0.0
        self._set_back_at, self._clock_seen = -1e9, (0.0, time.monotonic())
        self._beats, self._last_health = 0, Health()
        self._beat_at = self._cycle_at = 0.0
        self._diagnostics = self.publisher(DiagnosticArray, "/diagnostics")
        self._beat_timer = self.wall_timer(BEAT_S, self._beat)

    def setting(
        self, name: str, default: Any, description: str, live: tuple[float, float] | None = None
    ) -> Any:
        """Declare a parameter. It is read-only, unless `live` gives the range it may move in."""
        descriptor = ParameterDescriptor(description=description, read_only=live is None)
        if live:
            descriptor.floating_point_range = [
                FloatingPointRange(from_value=float(live[0]), to_value=float(live[1]))
            ]
        return self.declare_parameter(name, default, descriptor).value

    def frame(self, name: str) -> str:
        """Return the name of one of this robot's frames."""
        return f"{self.frame_prefix}{name}"

    def publisher(self, kind: Any, topic: str, qos: QoSProfile | int = 10) -> Any:
        """Make a publisher that adds nothing to the executor's wait set."""
        quiet = PublisherEventCallbacks(use_default_callbacks=False)
        return self.create_publisher(kind, topic, qos, event_callbacks=quiet)

    def inbox(self, kind: Any, topic: str, qos: QoSProfile | int = 1) -> Inbox:
        """Subscribe without being woken."""
        return Inbox(self, kind, topic, qos)

    def wall_timer(self, period_s: float, callback: Callable[[], None]) -> Any:
        """Make a timer that runs whatever /clock does."""
        return self.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def cycle_timer(self, callback: Callable[[], None]) -> None:
        """Run `callback` once a control period of ROS time."""

        def cycle() -> None:
            callback()
            self._beat_between_cycles()

        self.create_timer(self.robot.period_s, cycle)

    def cycle_topic(self, kind: Any, topic: str, callback: Callable[[Any], None]) -> None:
        """Run `callback` on each message of the topic that starts this node's part of a cycle."""

        def cycle(message: Any) -> None:
            callback(message)
            self._beat_between_cycles()

        self.create_subscription(kind, topic, cycle, 1)

    def on_beat(self) -> None:
        """Do what must be done by the wall clock, about ten times a second."""

    def get_clock(self) -> Any:
        if self._lazy_clock:
            for message in take_all(self._lazy_clock):
                self._lazy_clock.callback(message)
        return super().get_clock()

    def trigger(self, name: str, act: Callable[[], str]) -> None:
        """Offer a Trigger service. `act` returns its answer, or raises ValueError to refuse."""

        def serve(request: Any, response: Any) -> Any:
            try:
                response.message, response.success = act(), True
            except (ValueError, OSError) as error:
                response.message = str(error)
            return response

        self.create_service(Trigger, name, serve)

    def now(self) -> float:
        """Return ROS time in seconds. If it was set back, `clock_set_back` is called first."""
        now: float = self.get_clock().now().nanoseconds / 1e9
        if (lost_s := self._last_now - now) > 0:
            self._last_now, self._set_back_at = now, time.monotonic()
            self._set_back_s += lost_s
            self.clock_set_back()
        self._last_now = now
        return now

    def job_time(self) -> float:
        """Return ROS time without its backward jumps."""
        return self.now() + self._set_back_s

    def clock_set_back(self) -> None:
        """Forget whatever was timed by the old clock."""

    def health(self) -> Health:
        """Say how the node is."""
        return Health()

    def close(self) -> None:
        """Leave things safe. ROS still works here."""
        self.heartbeat.close()

    def _beat_between_cycles(self) -> None:
        """Keep the beat's work off the processor while the later nodes answer this cycle."""
        now = time.monotonic()
        gap_s, self._cycle_at = now - self._cycle_at, now
        if gap_s > 0.8 * BEAT_S and now - self._beat_at < BEAT_S:
            restart(self._beat_timer, CYCLE_CLEAR_S)

    def _beat(self) -> None:
        self._beat_at = time.monotonic()
        restart(self._beat_timer, BEAT_S)
        self.executor.offer_servers()
        for peer in self.heartbeat.beat():
            self.get_logger().error(f"{peer} has frozen; killed it so that it is restarted")
        self.on_beat()
        self._beats += 1
        if self._beats % BEATS_PER_REPORT == 0:
            self._report(self._clock_health() or self.health())

    def _clock_health(self) -> Health | None:
        now, wall = self.now(), time.monotonic()
        if now != self._clock_seen[0]:
            self._clock_seen = now, wall
        if wall - self._clock_seen[1] > CLOCK_PATIENCE_S:
            missing = "use_sim_time is set, but /clock is missing"
            starting = not now and self.heartbeat.silent()
            return Health(WARN if starting else ERROR, "/clock is paused" if now else missing)
        return Health(WARN, "the clock ran backwards") if wall - self._set_back_at < 5 else None

    def _report(self, health: Health) -> None:
        if health.level == ERROR and health.message != self._last_health.message:
            self.get_logger().error(health.message)
        self._last_health = health
        status = DiagnosticStatus(
            level=health.level,
            name=f"{self.get_fully_qualified_name().lstrip('/')}: status",
            message=health.message,
            hardware_id=self.frame(self.robot.name),
            values=[KeyValue(key=key, value=str(value)) for key, value in health.values.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)
