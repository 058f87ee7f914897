"""The graph as a launch description, for the three launch files."""

import dataclasses
import sys
from typing import Any

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction
from launch_ros.actions import Node

from postman_robot.nodes.graph import Options, plan_graph
from postman_robot.nodes.interfaces import prepare_ros
from postman_robot.site import InputError, config_path

RESTART_AFTER_S = 0.5
# launch argument: (package and executable, its option for a layout, the shipped layout)
VIEWERS = {
    "rqt": ("rqt_gui", "--perspective-file", "postman.perspective"),
    "rviz": ("rviz2", "--display-config", "postman.rviz"),
}


def describe(**defaults: Any) -> LaunchDescription:
    """Declare every option as a launch argument, with these defaults in place of the usual."""
    arguments = [
        DeclareLaunchArgument(
            field.name,
            default_value=str(defaults.get(field.name, field.default)),
            description=": ".join(
                filter(None, [field.metadata["about"], " ".join(field.metadata["choices"]).strip()])
            ),
        )
        for field in dataclasses.fields(Options)
    ]
    arguments += [
        DeclareLaunchArgument(name, default_value="false", description=f"open {name} on the robot")
        for name in VIEWERS
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_nodes)])


def _nodes(context: Any) -> list[Any]:
    given = context.launch_configurations
    options = Options(**{f.name: _value(f, given[f.name]) for f in dataclasses.fields(Options)})
    plans = plan_graph(options)
    prepare_ros()
    nodes = [
        Node(
            executable=sys.executable,
            arguments=["-P", "-m", "postman_robot.nodes", plan.kind],
            exec_name=plan.name,
            namespace=options.namespace or None,
            parameters=[plan.parameters],
            output="screen",
            respawn=True,
            respawn_delay=RESTART_AFTER_S,
        )
        for plan in plans
    ]
    nodes += [
        Node(
            package=program,
            executable=program,
            arguments=[option, str(config_path(layout))],
            namespace=options.namespace or None,
            parameters=[{"use_sim_time": name == "rviz" and plans[0].parameters["use_sim_time"]}],
        )
        for name, (program, option, layout) in VIEWERS.items()
        if _is_on(given[name])
    ]
    return [LogInfo(msg=f"State folder: {plans[0].parameters['state_dir']}"), *nodes]


def _is_on(text: str) -> bool:
    return text.lower() in ("true", "1", "yes", "on")


def _value(field: dataclasses.Field[Any], text: str) -> Any:
    kind: Any = type(field.default)
    try:
        return _is_on(text) if kind is bool else kind(text)
    except ValueError:
        raise InputError(field.name, f"expected a number, not '{text}'") from None
