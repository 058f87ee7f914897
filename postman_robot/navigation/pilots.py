"""Pilots turn a percept and a guide into a velocity. A skill can run any of them."""

import importlib
from pathlib import Path
from typing import Protocol

from postman_robot.learning.policy_file import PolicyError, load_policy
from postman_robot.navigation.follower import Follower
from postman_robot.navigation.route import Guide
from postman_robot.sensing.fusion import Percept
from postman_robot.site import RobotProfile, config_path
from postman_robot.site.geometry import Velocity

KIND = "navigator"
# A policy file's metadata names its "method". Each module has `make_pilot(policy, robot)`.
METHODS = {
    "ppo": "postman_robot.navigation.policy",
    "thesis": "postman_robot.navigation.thesis_pilot",
}


class Pilot(Protocol):
    """A pilot that does not follow routes gets no planning: its guide points at the goal."""

    follows_route: bool

    def reset(self, goal_xy: tuple[float, float]) -> None:
        """Forget the last errand, and prepare for one to this point of the map."""

    def steer(self, percept: Percept, guide: Guide) -> Velocity:
        """Return the wanted velocity for this cycle."""


def load_pilot(policy: str | Path, robot: RobotProfile) -> Pilot:
    """Load a policy file, the "shipped" policy or the hand-written "follower"."""
    if policy == "follower":
        return Follower(robot)
    path = config_path("policies", "navigator.npz") if policy == "shipped" else policy
    file = load_policy(path, KIND)
    method = str(file.metadata.get("method"))
    if method not in METHODS:
        raise PolicyError(
            path, f"unknown method {method!r:.40}; the methods are {', '.join(METHODS)}"
        )
    pilot: Pilot = importlib.import_module(METHODS[method]).make_pilot(file, robot)
    return pilot
