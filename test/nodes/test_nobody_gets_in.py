"""Two hosts of the test's own, as network namespaces joined by one cable."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

HOME, VISITOR = "192.0.2.1", "192.0.2.2"

OPEN_NODE = "import rclpy; rclpy.init(); rclpy.spin(rclpy.create_node('open_door'))"
LOOK = f"""
import socket, sys, time, rclpy
rclpy.init()
node = rclpy.create_node("visitor")
while "open_door" not in node.get_node_names():
    time.sleep(0.1)
time.sleep(3)
print(*sorted(node.get_node_names()))
for kind, port in zip(sys.argv[1::2], sys.argv[2::2]):
    with socket.socket(type=socket.SOCK_STREAM if kind == "tcp" else socket.SOCK_DGRAM) as probe:
        probe.settimeout(2)
        try:
            probe.connect(("{HOME}", int(port)))
            probe.send(b"hello")
            probe.recv(1)
        except ConnectionRefusedError:
            continue
        except TimeoutError:
            pass
        print("open", kind, port)
"""


@pytest.fixture
def hosts(ros):
    """Return the command prefixes that run a program on the robot's host and on the visitor's."""
    home, visitor = names = [f"postman-{role}-{os.getpid()}" for role in ("home", "visitor")]
    if not shutil.which("ip") or subprocess.call(["ip", "netns", "add", home]):
        pytest.skip("making network namespaces needs root and iproute2")
    commands = [
        f"netns add {visitor}",
        f"-n {home} link add wire type veth peer wire netns {visitor}",
    ]
    for name, address in zip(names, (HOME, VISITOR), strict=True):
        commands += [f"-n {name} address add {address}/24 dev wire"]
        commands += [f"-n {name} link set {link} up" for link in ("lo", "wire")]
    try:
        for command in commands:
            subprocess.check_call(["ip", *command.split()])
        prefixes = [["ip", "netns", "exec", name] for name in names]
        # Linux rations its refusals, and a port that gives none would count as open.
        no_ration = "echo 0 > /proc/sys/net/ipv4/icmp_ratelimit"
        subprocess.check_call([*prefixes[0], "sh", "-c", no_ration])
        yield prefixes
    finally:
        for name in names:
            subprocess.call(["ip", "netns", "delete", name])


def bound_ports(pid):
    """Return the protocol and port of each socket in a process's network namespace."""
    return [
        (kind, str(int(line.split()[1].split(":")[1], 16)))
        for kind in ("tcp", "udp")
        for line in Path(f"/proc/{pid}/net/{kind}").read_text().splitlines()[1:]
    ]


def test_another_host_reaches_neither_the_demo_nor_the_emulator(hosts):
    home, visitor = hosts
    usual = {key: value for key, value in os.environ.items() if "PROFILES" not in key}
    usual["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SUBNET"
    words = ["-m", "postman_robot", "demo", "--base", "nomad-emulator", "--speed", "1"]
    pipe = {"stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*home, sys.executable, *words], env=usual, **pipe) as demo:
        try:
            assert any("holding" in line or "going" in line for line in demo.stdout)
            ports = bound_ports(demo.pid)
            # An ordinary node beside the demo shows that the visitor can see what is open.
            with subprocess.Popen([*home, sys.executable, "-c", OPEN_NODE], env=usual) as control:
                try:
                    look = [*visitor, sys.executable, "-c", LOOK, *sum(ports, ())]
                    knocking = usual | {"ROS_STATIC_PEERS": HOME}
                    seen = subprocess.check_output(look, env=knocking, text=True, timeout=120)
                finally:
                    control.kill()
        finally:
            demo.send_signal(signal.SIGINT)
    assert {kind for kind, _ in ports} == {"tcp", "udp"}
    assert seen.split() == ["open_door", "visitor"]
