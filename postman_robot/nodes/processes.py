"""The graph as one process per node, for machines without ros2 launch. It imports no ROS."""

import json
import signal
import subprocess
import sys
import time

from postman_robot.nodes.graph import RESTART_AFTER_S, NodePlan

PARTING_S = 5.0


class Processes:
    """Starts the nodes, restarts any that dies, and ends them all on leaving a `with` block."""

    def __init__(self, plans: list[NodePlan], namespace: str = "") -> None:
        self._commands = {plan.name: node_command(plan, namespace) for plan in plans}
        self.running = {name: subprocess.Popen(words) for name, words in self._commands.items()}
        self.restarts = 0
        self._died_at: dict[str, float] = {}

    def tend(self) -> None:
        """Restart the dead. Call this a few times a second."""
        now = time.monotonic()
        for name, process in self.running.items():
            if process.poll() is None:
                continue
            if now - self._died_at.setdefault(name, now) >= RESTART_AFTER_S:
                del self._died_at[name]
                self.running[name] = subprocess.Popen(self._commands[name])
                self.restarts += 1

    def __enter__(self) -> "Processes":
        return self

    def __exit__(self, *error: object) -> None:
        for process in self.running.values():
            process.send_signal(signal.SIGINT)
        deadline = time.monotonic() + PARTING_S
        for process in self.running.values():
            try:
                process.wait(max(0.0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def node_command(plan: NodePlan, namespace: str = "") -> list[str]:
    """Return the command line of one node."""
    words = [sys.executable, "-P", "-m", "postman_robot.nodes", plan.kind, "--ros-args"]
    for key, value in plan.parameters.items():
        words += ["-p", f"{key}:={json.dumps(value, ensure_ascii=False)}"]
    return [*words, "-r", f"__ns:=/{namespace.strip('/')}"]
