"""Finding Gazebo, and the command that starts it on a site."""

import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

from postman_robot.gazebo.world import steps_per_cycle, write_world
from postman_robot.site import Site

CHECKOUT_PREFIX = Path(__file__).resolve().parents[2] / ".gazebo"
OWN_NETWORK = ["unshare", "--map-root-user", "--net"]
MISSING = "Gazebo is not installed: put `gz` on the PATH, or run `make gazebo-setup` in a checkout"


def find_gz() -> Path | None:
    """Return the `gz` on the PATH, or else the one that `make gazebo-setup` installed."""
    found = shutil.which("gz") or shutil.which(CHECKOUT_PREFIX / "bin/gz")
    return Path(found) if found else None


def gazebo_python() -> tuple[str, dict[str, str]]:
    """Return the Python that has Gazebo's bindings, and the environment that both need.

    Gazebo stays on loopback, in a partition of its own unless GZ_PARTITION names one.
    """
    if (gz := find_gz()) is None:
        raise FileNotFoundError(MISSING)
    environment = {"GZ_PARTITION": f"postman-{uuid.uuid4().hex}", **os.environ}
    environment["GZ_IP"] = "127.0.0.1"
    environment.pop("GZ_RELAY", None)
    if (gz.parents[1] / "conda-meta").is_dir():
        # Self-contained, and broken by the libraries and plugins of a ROS beside it.
        for name in ("LD_LIBRARY_PATH", "PYTHONPATH", "GZ_CONFIG_PATH", "QT_PLUGIN_PATH"):
            environment.pop(name, None)
        environment["PATH"] = f"{gz.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        environment["OGRE2_RESOURCE_PATH"] = str(gz.parents[1] / "lib/OGRE-Next")
    python = gz.with_name("python3")  # ROS's vendor packages have none, and use ROS's own
    return str(python) if python.exists() else sys.executable, environment


def relay_command(
    site: Site, pose: tuple[float, float, float], seed: int, pace: float, gui: bool
) -> tuple[list[str], dict[str, str]]:
    """Write a world, and return the command and environment of a relay, which will delete it.

    Gazebo's discovery listens on every interface whatever GZ_IP says. So unless its window or the
    user's tools must reach it, it gets a network of its own, where the system allows that.
    """
    python, environment = gazebo_python()
    name = f"postman_{os.getpid()}"  # two worlds of one name in a partition would steer each other
    world = write_world(Path(tempfile.mkdtemp(prefix="postman-")), site, pose, seed, name, pace)
    relay = Path(__file__).with_name("relay.py")
    command = [python, str(relay), str(world), name, str(steps_per_cycle(site.robot))]
    if gui:
        return [*command, "--gui"], environment
    if "GZ_PARTITION" not in os.environ and own_network_allowed():
        return [*OWN_NETWORK, *command, "--own-network"], environment
    return command, environment


def own_network_allowed() -> bool:
    """Whether this user may make a network namespace. Docker and Ubuntu 24.04 forbid it."""
    probe = [*OWN_NETWORK, "true"]
    return (
        bool(shutil.which(probe[0])) and not subprocess.run(probe, capture_output=True).returncode
    )
