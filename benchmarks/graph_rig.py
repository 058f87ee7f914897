"""A graph of real processes, and a probe node that watches it over DDS. The tests use it too."""

import contextlib
import json
import math
import sqlite3
import time
from collections import deque

from postman_robot.nodes.graph import plan_graph
from postman_robot.nodes.options import Options
from postman_robot.nodes.processes import Processes


class Rig:
    """Use it in a `with` block, after `keep_on_loopback()` and `prepare_ros()`."""

    def __init__(self, **options):
        self.options = Options(**options)
        self.plans = plan_graph(self.options)
        self.state_dir = self.plans[0].parameters["state_dir"]
        self.status, self.health, self.events = {}, {}, deque(maxlen=10_000)
        self.commands = deque(maxlen=1000)  # (wall time, whether it moves the robot)
        self.hold, self.contacts, self.delivered = None, 0, 0

    def __enter__(self):
        import rclpy
        from rclpy.executors import SingleThreadedExecutor

        from postman_robot.nodes.executor import destroy_with_actions

        with contextlib.ExitStack() as stack:
            context = rclpy.Context()
            rclpy.init(args=[], context=context)
            stack.callback(context.try_shutdown)
            self.node = rclpy.create_node(
                "probe", context=context, namespace=self.options.namespace
            )
            stack.callback(destroy_with_actions, self.node)
            self._executor = SingleThreadedExecutor(context=context)
            self._executor.add_node(self.node)
            self._listen()
            self.processes = stack.enter_context(Processes(self.plans, self.options.namespace))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    def _listen(self):
        from diagnostic_msgs.msg import DiagnosticArray
        from geometry_msgs.msg import PoseStamped
        from std_msgs.msg import String, UInt32

        from postman_robot.nodes import messages
        from postman_robot.nodes.inbox import LATCHED, Inbox
        from postman_robot.site import load_site

        self.site = load_site(self.options.site or None, self.options.robot or None)
        self._poses = {t: Inbox(self.node, PoseStamped, t) for t in ("pose", "sim/true_pose")}

        def on_diagnostics(message):
            for status in message.status:
                self.health[status.name.split(":")[0].split("/")[-1]] = status.message

        def on_command(message):
            self.commands.append((time.monotonic(), any(messages.twist_from_ros(message))))

        def keep(name, read=lambda data: data):
            return lambda message: setattr(self, name, read(message.data))

        listen = self.node.create_subscription
        listen(DiagnosticArray, "/diagnostics", on_diagnostics, 50)
        kind = messages.twist_type(self.site.robot.stamped_cmd_vel)
        self.command_subscription = listen(kind, "cmd_vel", on_command, 50)
        listen(String, "events", lambda message: self.events.append(json.loads(message.data)), 100)
        listen(String, "status", keep("status", json.loads), LATCHED)
        listen(String, "guard/hold", keep("hold"), LATCHED)
        listen(UInt32, "sim/contacts", keep("contacts"), LATCHED)
        listen(UInt32, "mail/delivered", keep("delivered"), LATCHED)

    @property
    def moving(self):
        """Whether the last command on cmd_vel was a move."""
        return bool(self.commands) and self.commands[-1][1]

    def position(self, topic="sim/true_pose"):
        """Return the newest (x, y) on a pose topic."""
        point = self.until(self._poses[topic].newest, topic).pose.position
        return point.x, point.y

    def until(self, done, what, patience_s=180):
        """Run until `done()` is true. The patience only ends a run that would hang."""
        deadline = time.monotonic() + patience_s
        while not (result := done()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"no {what}; hold {self.hold!r}, health {self.health}")
            self._executor.spin_once(0.02)
            self.processes.tend()
        return result

    def wait(self, seconds):
        """Run for some wall time."""
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end, "end", math.inf)

    def call(self, service):
        """Call a Trigger service, again if its node was restarted meanwhile."""
        from std_srvs.srv import Trigger

        client = self.node.create_client(Trigger, service)
        try:
            for _ in range(10):
                self.until(client.service_is_ready, service)
                answer = client.call_async(Trigger.Request())
                with contextlib.suppress(TimeoutError):
                    self.until(answer.done, service, patience_s=10)
                    return answer.result()
            raise TimeoutError(f"{service} does not answer")
        finally:
            self.node.destroy_client(client)

    def ledger(self):
        """Return the letters (waiting, carried, delivered) that the file on disk holds."""
        states = "collected_s IS NULL", "collected_s > 0 AND delivered_s IS NULL", "delivered_s > 0"
        sums = ", ".join(f"TOTAL(letters * ({state}))" for state in states)
        with contextlib.closing(sqlite3.connect(f"{self.state_dir}/mail.sqlite")) as db:
            return tuple(map(int, db.execute(f"SELECT {sums} FROM bundles").fetchone()))
