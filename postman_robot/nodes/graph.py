"""The node list, declared once for the launch files and the command. This module imports no ROS."""

import importlib
import os
import tempfile
import time
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from postman_robot.coordination.methods import METHODS
from postman_robot.monitor.recorder import claim_log
from postman_robot.nomad.addresses import emulator_place, free_address
from postman_robot.site import InputError, Site, load_map, load_site
from postman_robot.site.schema import unknown

POSE_FILE = "pose.npy"

# kind: (node name, module:class)
NODE_CLASSES = {
    "simulator": ("simulator", "simulator:SimulatorNode"),
    "gazebo_bridge": ("gazebo_bridge", "gazebo_bridge:GazeboBridgeNode"),
    "nomad_driver": ("nomad_driver", "nomad_driver:NomadDriverNode"),
    "nomad_emulator": ("nomad_emulator", "nomad_emulator:NomadEmulatorNode"),
    "fusion": ("fusion", "fusion:FusionNode"),
    "localiser": ("localiser", "localiser:LocaliserNode"),
    "outside_localiser": ("localiser", "localiser:OutsideLocaliserNode"),
    "skills": ("skills", "skills:SkillsNode"),
    "guard": ("guard", "guard:GuardNode"),
    "letters": ("letters", "letters:LettersNode"),
    "battery": ("battery", "battery:BatteryNode"),
    "coordinator": ("coordinator", "coordinator:CoordinatorNode"),
    "recording_coordinator": ("coordinator", "recorder:RecordingCoordinatorNode"),
    "display": ("display", "display:DisplayNode"),
}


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


class NodePlan(NamedTuple):
    """One node to start."""

    kind: str
    name: str
    parameters: dict[str, Any]


def node_class(kind: str) -> Any:
    """Import the class of a kind of node."""
    module, name = NODE_CLASSES[kind][1].split(":")
    return getattr(importlib.import_module(f"postman_robot.nodes.{module}"), name)


def _state_home() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "postman_robot"


def default_state_dir(site: Site, namespace: str) -> Path:
    """Return the folder in which a real robot keeps its state for this site file."""
    key = zlib.crc32(f"{site.path.resolve()} {namespace.strip('/')}".encode())
    return _state_home() / f"{site.path.stem}-{key:08x}"


def plan_graph(options: Options, one_process: bool = False) -> list[NodePlan]:
    """Check the options and every file they name, make the state folder, and list the nodes."""
    if options.base == "nomad-emulator" and not options.address:
        options = replace(options, address=free_address())
    site, base = check(options), BASES[options.base]
    if options.state_dir:
        state_dir = Path(options.state_dir).expanduser()
    elif base.simulated:  # each simulation starts afresh
        (runs := _state_home() / "runs").mkdir(parents=True, exist_ok=True)
        state_dir = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=runs))
    else:
        state_dir = default_state_dir(site, options.namespace)
    state_dir.mkdir(parents=True, exist_ok=True)
    if options.start:
        (state_dir / POSE_FILE).unlink(missing_ok=True)

    nodes = _nodes(options, base)
    if options.record:
        if "coordinator" not in nodes:
            raise InputError("record", "only a run with a coordinator can be recorded")
        claim_log(log := Path(options.record).expanduser(), str(state_dir.resolve()))
        nodes["recording_coordinator"] = nodes.pop("coordinator") | {"record": str(log.resolve())}
    shared = {
        "site": options.site,
        "robot": options.robot,
        "state_dir": str(state_dir.resolve()),
        "frame_prefix": options.frame_prefix,
        "use_sim_time": base.simulated or options.use_sim_time,
        # Nodes in one process live and die together.
        "peers": "" if one_process else " ".join(NODE_CLASSES[kind][0] for kind in nodes),
    }
    return [NodePlan(kind, NODE_CLASSES[kind][0], shared | own) for kind, own in nodes.items()]


def _pick(options: Options, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names}


def _nodes(options: Options, base: Base) -> dict[str, dict[str, Any]]:
    external = options.navigator == "external"
    nodes = {kind: _pick(options, names) for kind, names in base.nodes.items()}
    if base.simulated:
        nodes["battery"] = {}
    if not external:
        nodes["fusion"] = {}
        if options.localiser == "own":
            nodes["localiser"] = _pick(options, ("start", "seed"))
        else:
            nodes["outside_localiser"] = {}
        nodes["skills"] = {"policy": options.navigator}
    nodes["guard"] = {"drives": not external}
    nodes["display"] = _pick(options, ("base", "localiser", "navigator"))
    if options.coordinator != "none":
        simulated = options.letters == "simulated" if options.letters else base.simulated
        nodes["letters"] = {"simulated": simulated, "seed": options.seed}
        nodes["coordinator"] = {"method": options.coordinator, "external": external}
        nodes["coordinator"]["real"] = not base.simulated
        nodes["coordinator"] |= _pick(options, ("policy", "dock_service", "undock_service"))
    return nodes


def check(options: Options) -> Site:
    """Refuse bad input before any node starts, and return the site."""
    for name, spec in Options.__dataclass_fields__.items():
        value, choices = getattr(options, name), spec.metadata["choices"]
        if choices and value not in choices:
            raise InputError(name, unknown("value", value, filter(None, choices)))
    if not (0 <= options.speed <= 1000 and 0 <= options.seed < 2**63):
        raise InputError("speed and seed", "speed is from 0 to 1000, and a seed is not negative")
    site = load_site(options.site or None, options.robot or None)
    site.require_map()
    if options.world:
        load_map(options.world)
    try:
        site.index(options.start or site.names[0])
    except ValueError as error:
        raise InputError(site.path, f"start: {error}") from None
    _check_base(options, site)
    # The policy code is slow to import, and the shipped policies fit every site and robot.
    navigator = options.navigator or site.policies.get("navigator")
    if navigator and navigator != "external":
        from postman_robot.navigation.pilots import load_pilot

        load_pilot(navigator, site.robot)
    if options.coordinator != "none" and (options.policy or options.coordinator in site.policies):
        from postman_robot.coordination.policies import policy_for

        policy_for(site, options.coordinator, options.policy or None)
    return site


def _check_base(options: Options, site: Site) -> None:
    if options.base == "gazebo":
        from postman_robot.gazebo.startup import gazebo_python

        gazebo_python()
    elif options.base.startswith("nomad"):
        from postman_robot.nomad.settings import read_settings

        read_settings(site.robot, options.address, options.nomad_settings)
        if options.base == "nomad-emulator":
            emulator_place(options.address)
