"""The node list, declared once for the launch files and the command. This module imports no ROS."""

import importlib
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from postman_robot.monitor.recorder import claim_log
from postman_robot.nodes.options import BASES, Base, Options
from postman_robot.nodes.preflight import check
from postman_robot.nodes.state import POSE_FILE, make_state_dir
from postman_robot.nomad.addresses import free_address
from postman_robot.site import InputError

RESTART_AFTER_S = 0.5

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


class NodePlan(NamedTuple):
    """One node to start."""

    kind: str
    name: str
    parameters: dict[str, Any]


def node_class(kind: str) -> Any:
    """Import the class of a kind of node."""
    module, name = NODE_CLASSES[kind][1].split(":")
    return getattr(importlib.import_module(f"postman_robot.nodes.{module}"), name)


def plan_graph(options: Options, one_process: bool = False) -> list[NodePlan]:
    """Check the options and every file they name, make the state folder, and list the nodes."""
    if options.base == "nomad-emulator" and not options.address:
        options = replace(options, address=free_address())
    site, base = check(options), BASES[options.base]
    state_dir = make_state_dir(options.state_dir, site, options.namespace, base.simulated)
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
