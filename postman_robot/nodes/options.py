"""What a user may choose of a graph, for the launch files and the command."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from postman_robot.coordination.methods import METHODS


class Base(NamedTuple):
    """The kinds of node that make a base, each with the options it takes as parameters.

    A `simulated` base publishes /clock and sim/true_pose, and gets a simulated battery.
    """

    nodes: dict[str, tuple[str, ...]]
    simulated: bool


_SIMULATION, _DRIVER = ("speed", "seed", "start", "world"), ("address", "nomad_settings")
BASES = {
    "sim": Base({"simulator": _SIMULATION}, simulated=True),
    "gazebo": Base({"gazebo_bridge": (*_SIMULATION, "gui")}, simulated=True),
    "nomad-emulator": Base(
        {"nomad_emulator": (*_SIMULATION, "address"), "nomad_driver": _DRIVER}, simulated=True
    ),
    "nomad": Base({"nomad_driver": _DRIVER}, simulated=False),
    "external": Base({}, simulated=False),
}


def _option(default: Any, about: str, choices: tuple[str, ...] = ()) -> Any:
    return field(default=default, metadata={"about": about, "choices": choices})


@dataclass(frozen=True)
class Options:
    """Each field is a launch argument, and an option of the command."""

    site: str = _option("", "site file; the thesis's building if empty")
    robot: str = _option("", "robot profile, a file or a shipped name; the site's own if empty")
    base: str = _option("sim", "what the stack drives", tuple(BASES))
    coordinator: str = _option("rbi", "how errands are chosen", (*METHODS, "none"))
    policy: str = _option("", "coordinator policy file; the site's or the shipped one if empty")
    navigator: str = _option("", "navigator policy file, follower, or external for Nav2")
    localiser: str = _option("own", "who publishes map->odom", ("own", "external"))
    letters: str = _option("", "where mail comes from", ("", "simulated", "requests"))
    start: str = _option("", "place where the robot stands; else where it last was, or the charger")
    speed: float = _option(1.0, "simulated seconds a second; 0 is as fast as the graph keeps up")
    use_sim_time: bool = _option(False, "follow /clock on a base that is not ours")
    seed: int = _option(0, "seed of the simulated mail and noise")
    world: str = _option("", "map of the simulated world, if it differs from the site's")
    gui: bool = _option(False, "open Gazebo's window")
    address: str = _option("", "the Nomad's host, host:port or serial port")
    nomad_settings: str = _option("", "file of the Nomad driver's parameters")
    dock_service: str = _option("", "the base's std_srvs/Trigger service that docks")
    undock_service: str = _option("", "the base's std_srvs/Trigger service that undocks")
    state_dir: str = _option("", "folder of the mail ledger and other lasting state")
    record: str = _option("", "file to log the run in, for `postman-robot report`")
    namespace: str = _option("", "namespace of every node and topic")
    frame_prefix: str = _option("", "put before the name of every frame but map")
