"""Runs Gazebo, and relays its topics as lines of JSON: `[v, w]` in, one cycle's readings out.

The world stays paused but for one control cycle per command, so nothing moves without a bridge.
This script runs in Gazebo's own Python, so it imports nothing of ours. It must lead a process
group, which Gazebo joins. It ends that group when its input closes, as it does on any exit of
the bridge, `kill -9` included.

    relay.py WORLD_FILE WORLD_NAME STEPS_PER_CYCLE [--gui | --own-network]
"""

import ctypes
import fcntl
import importlib
import importlib.util
import json
import math
import os
import queue
import shutil
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

BINDINGS = (("", ""), ("14", "11"), ("13", "10"))  # transport and msgs: Jetty, Ionic, Harmonic
START_S, CYCLE_S, RETRY_S, STALE_S = 120.0, 30.0, 0.4, 0.5
SIOCSIFFLAGS, IFF_UP, PR_SET_PDEATHSIG = 0x8914, 1, 1
EACH_CYCLE = ("rays", "odometry", "true_pose")


class Topics:
    """The robot's topics in the world named `world`."""

    def __init__(self, world: str, steps: int) -> None:
        found = [pair for pair in BINDINGS if importlib.util.find_spec(f"gz.transport{pair[0]}")]
        transport, messages = (found or BINDINGS)[0]

        def kind(name: str) -> Any:
            module = importlib.import_module(f"gz.msgs{messages}.{name.lower()}_pb2")
            return getattr(module, name.replace("_", ""))

        self._node = importlib.import_module(f"gz.transport{transport}").Node()
        self._twist, control = kind("Twist"), kind("World_Control")
        self._drive = self._node.advertise(f"/{world}/cmd_vel", self._twist)
        step = control(pause=True, multi_step=steps)
        self._step = (f"/world/{world}/control", step, control, kind("Boolean"))
        self._heard: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._time, self._latest, self._touches = 0.0, dict[str, Any](), list[Any]()
        names = ("LaserScan", "Odometry", "Odometry", "Contacts")
        for topic, name in zip((*EACH_CYCLE, "contacts"), names, strict=True):
            self._node.subscribe(
                kind(name), f"/{world}/{topic}", lambda m, t=topic: self._heard.put((t, m))
            )

    def connected(self) -> bool:
        """Whether the model is listening."""
        return bool(self._drive.has_connections())

    def drive(self, v: float, w: float) -> None:
        """Set the velocity for the steps to come."""
        self._drive.publish(self._twist(linear={"x": v}, angular={"z": w}))

    def step(self) -> None:
        """Run the world for one control cycle."""
        # Never wait for the reply: `request` holds the GIL, which our subscriptions need first.
        self._node.request(*self._step, 0)

    def readings(self, patience_s: float) -> dict[str, Any] | None:
        """Return the readings of the next cycle, or None if some have yet to come."""
        deadline, latest = time.monotonic() + patience_s, self._latest
        while len(latest) < len(EACH_CYCLE) or not self._heard.empty():
            try:
                topic, message = self._heard.get(timeout=max(0.0, deadline - time.monotonic()))
            except queue.Empty:
                return None
            if topic == "contacts":
                self._touches = [(p.x, p.y) for each in message.contact for p in each.position]
            elif _stamp(message) > self._time:
                latest[topic] = message
        self._time = max(map(_stamp, latest.values()))
        touches, self._touches, self._latest = self._touches, [], {}
        twist = latest["odometry"].twist
        return {
            "time": self._time,
            "rays": list(latest["rays"].ranges),
            "odometry": _planar(latest["odometry"].pose),
            "velocity": (twist.linear.x, twist.angular.z),
            "true_pose": _planar(latest["true_pose"].pose),
            "touches": touches,
        }


def _stamp(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nsec / 1e9)


def _planar(pose: Any) -> tuple[float, float, float]:
    q = pose.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))
    return pose.position.x, pose.position.y, yaw


def _gz_sim(*words: str) -> subprocess.Popen[bytes]:
    """Start a part of Gazebo, which the kernel kills if this script is killed."""
    prctl = ctypes.CDLL(None).prctl
    return subprocess.Popen(
        ["gz", "sim", "-v1", *words],
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, signal.SIGKILL),
    )


def relay(world: Path, name: str, steps: int, mode: str, commands: queue.SimpleQueue) -> None:
    """Start Gazebo and answer each command with readings. Return only by raising."""
    if mode == "--own-network":  # whose loopback interface starts switched off
        with socket.socket() as any_socket:
            fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    topics = Topics(name, steps)
    server = _gz_sim("-s", "--headless-rendering", str(world))
    if mode == "--gui":
        _gz_sim("-g")

    def awaited(patience_s: float, again: bool) -> dict[str, Any]:
        for _ in range(round(patience_s / RETRY_S)):  # counted, so a suspended computer waits too
            if cycle := topics.readings(RETRY_S):
                return cycle
            if server.poll() is not None:
                raise OSError(f"gz sim ended with status {server.returncode}")
            if again and topics.connected():
                topics.step()
        raise OSError(f"no readings in {patience_s:.0f} s: no EGL, or the world was reset")

    cycle = awaited(START_S, again=True)  # readings are lost until discovery is done
    for _ in range(round(START_S / RETRY_S)):  # the steps that piled up meanwhile
        if not (later := topics.readings(2 * RETRY_S)):
            break
        cycle = later
    while True:
        print(json.dumps(cycle), flush=True)
        try:
            command = commands.get(timeout=STALE_S)
        except queue.Empty:
            topics.drive(0.0, 0.0)  # matters if someone has pressed Play
            command = commands.get()
        topics.drive(*command)
        topics.step()
        cycle = awaited(CYCLE_S, again=False)


def main(world: Path, name: str, steps: int, mode: str) -> None:
    """Relay until the input closes or Gazebo fails; then leave no file and no process."""
    commands: queue.SimpleQueue = queue.SimpleQueue()

    def end() -> None:
        shutil.rmtree(world.parent, ignore_errors=True)
        os.killpg(os.getpid(), signal.SIGKILL)

    def listen() -> None:
        try:
            for line in sys.stdin:
                commands.put(json.loads(line))
        finally:
            end()

    threading.Thread(target=listen, daemon=True).start()
    try:
        relay(world, name, steps, mode, commands)
    except Exception as error:
        hint = f"{sys.executable} lacks its bindings: " if isinstance(error, ImportError) else ""
        print(json.dumps({"error": f"{hint}{error}"}), flush=True)
    finally:
        end()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), "".join(sys.argv[4:]))
