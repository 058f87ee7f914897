"""The Gazebo bridge and the Nomad driver, as real nodes."""

import contextlib
import json
import math
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from postman_robot.gazebo.startup import MISSING, find_gz
from postman_robot.nodes.graph import node_class, plan_graph
from postman_robot.nodes.options import BASES, Options
from postman_robot.nodes.processes import Processes
from postman_robot.site import config_path

pytestmark = pytest.mark.usefixtures("ros")
needs_gazebo = pytest.mark.skipif(find_gz() is None, reason=MISSING)


class Probe:
    """Commands a base and watches it."""

    def __init__(self, executor):
        from geometry_msgs.msg import PoseStamped, Twist
        from nav_msgs.msg import Odometry
        from rclpy.node import Node

        self.node, self._executor = Node("probe"), executor
        self.node.close = lambda: None
        self.truth, self.odometry = [], []
        self.node.create_subscription(PoseStamped, "sim/true_pose", self._keep(self.truth), 100)
        self.node.create_subscription(Odometry, "odom", self._keep(self.odometry), 100)
        self.twist = Twist()
        executor.add_node(self.node)

    def keep_commanding(self):
        publisher = self.node.create_publisher(type(self.twist), "cmd_vel", 1)
        return self.node.create_timer(0.1, lambda: publisher.publish(self.twist))

    def until(self, done, patience_s=200):
        deadline = time.monotonic() + patience_s
        tick = self.node.create_timer(0.1, lambda: None)
        self._executor.spin_until(lambda: done() or time.monotonic() > deadline)
        self.node.destroy_timer(tick)
        assert done()

    def wait(self, seconds):
        end = self.truth[-1][0] + seconds
        self.until(lambda: self.truth[-1][0] > end - 1e-6)

    def speed(self):
        return math.dist(self.truth[-1][1:], self.truth[-2][1:]) / 0.1 if self.truth[1:] else 0

    def call(self, service):
        from std_srvs.srv import Trigger

        client = self.node.create_client(Trigger, service)
        self.until(client.service_is_ready)
        self.until(client.call_async(Trigger.Request()).done)

    def _keep(self, track):
        def keep(message):
            stamp, point = (
                message.header.stamp,
                getattr(message.pose, "pose", message.pose).position,
            )
            track.append((stamp.sec + stamp.nanosec / 1e9, point.x, point.y))

        return keep


@pytest.fixture
def executor():
    from postman_robot.nodes.executor import ros_session

    with ros_session([]) as executor:
        yield executor


@pytest.fixture
def small_site(tmp_path):
    """A first delivery takes half a minute here."""
    (tmp_path / "site.yaml").write_text(
        f"""
        map: {config_path("maps", "thesis.yaml")}
        places:
          desk: {{kind: office, position: [6.5, 4.3], letters: {{every_s: 2}}}}
          mailbox: {{kind: mailbox, position: [5.3, 3.6]}}
          charger: {{kind: charger, position: [6.5, 2.5, 1.57]}}
        wait_s: 2
        battery: {{drain_percent_per_s: 0.01, threshold_percent: 20}}
        """
    )
    return str(tmp_path / "site.yaml")


def base_alone(base):
    plans = plan_graph(Options(base=base), one_process=True)
    return Processes([plan for plan in plans if plan.kind in BASES[base].nodes])


def descendants(pid):
    tasks = Path(f"/proc/{pid}/task").iterdir()
    children = [int(child) for task in tasks for child in (task / "children").read_text().split()]
    return children + [grandchild for child in children for grandchild in descendants(child)]


def alive(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


@needs_gazebo
def test_the_demo_delivers_in_gazebo(small_site):
    words = ["demo", "--base", "gazebo", "--site", small_site, "--seconds", "45", "--json"]
    run = subprocess.run([sys.executable, "-m", "postman_robot", *words], capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    summary = json.loads(run.stdout.splitlines()[-1])
    assert summary["letters_delivered"] > 0
    assert summary["contacts"] == 0


@pytest.mark.parametrize("serial", [False, True])
def test_a_cable_pulled_mid_errand_stops_the_robot_which_then_delivers(
    serial, executor, small_site, tmp_path
):
    address, robot = (str(tmp_path / "tty"), "scout") if serial else ("", "nomad200")
    options = Options(small_site, base="nomad-emulator", robot=robot, address=address, speed=0.0)
    nodes = {p.name: node_class(p.kind)(p.parameters) for p in plan_graph(options, True)}
    for node in nodes.values():
        executor.add_node(node)
    probe, driver, coordinator = Probe(executor), nodes["nomad_driver"], nodes["coordinator"]
    probe.until(lambda: probe.speed() > 0.3)
    probe.call("sim/unplug")
    probe.wait(2.0)
    assert probe.speed() == 0
    probe.until(lambda: "no " in driver.health().message)
    probe.call("sim/plug")
    probe.until(lambda: coordinator.scorecard.summary(coordinator.postman)["letters_delivered"])
    assert nodes["nomad_emulator"].truth.contacts == 0


def test_a_nomad_stops_within_1_5_s_of_its_driver_freezing_or_dying(executor):
    probe = Probe(executor)
    probe.keep_commanding()
    with base_alone("nomad-emulator") as processes:
        probe.until(lambda: probe.truth)  # the start must be seen before the robot leaves it
        for fault, speed in ((signal.SIGSTOP, 0.5), (signal.SIGKILL, -0.5)):
            probe.twist.linear.x = speed
            probe.until(lambda: processes.tend() or probe.speed() > 0.48)
            processes.running["nomad_driver"].send_signal(fault)
            probe.wait(1.5)
            assert probe.speed() == 0
            processes.running["nomad_driver"].kill()
        probe.twist.linear.x, heard = 0.0, len(probe.odometry)
        probe.until(lambda: processes.tend() or len(probe.odometry) > heard)
        moved = probe.truth[-1][1] - probe.truth[0][1]
        assert probe.odometry[-1][1] == pytest.approx(moved, abs=0.04)


@needs_gazebo
def test_gazebo_stops_without_commands_and_goes_on_where_it_was_after_kill_9(executor):
    probe = Probe(executor)
    probe.twist.linear.x, commands = 0.3, probe.keep_commanding()
    with base_alone("gazebo") as processes:
        probe.until(lambda: probe.speed() > 0.29)
        commands.cancel()
        probe.wait(1.2)
        assert probe.speed() < 0.001
        first = descendants(processes.running["gazebo_bridge"].pid)
        processes.running["gazebo_bridge"].kill()
        probe.until(lambda: not any(map(alive, first)), 10)
        truth, odometry = probe.truth[-1], probe.odometry[-1]
        probe.until(lambda: processes.tend() or probe.truth[-1][0] > truth[0] + 0.5)
        assert probe.truth[-1][1:] == pytest.approx(truth[1:], abs=0.005)
        assert probe.odometry[-1][1:] == pytest.approx(odometry[1:], abs=0.005)
        assert odometry[1] > 0.1
        second = descendants(processes.running["gazebo_bridge"].pid)
    assert len(first) >= 2 and len(second) >= 2
    probe.until(lambda: not any(map(alive, second)), 10)
