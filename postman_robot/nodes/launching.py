"""The graph as a launch description, for the three launch files."""

import dataclasses
import sys
from typing import Any

import voluptuous as vol
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction
from launch_ros.actions import Node

from postman_robot.nodes.graph import RESTART_AFTER_S, plan_graph
from postman_robot.nodes.interfaces import prepare_ros
from postman_robot.nodes.options import Options
from postman_robot.site import InputError, config_path, schema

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
    kinds = {field.name: type(field.default) for field in dataclasses.fields(Options)}
    options = Options(**{name: _value(name, kind, given[name]) for name, kind in kinds.items()})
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
        if _value(name, bool, given[name])
    ]
    return [LogInfo(msg=f"State folder: {plans[0].parameters['state_dir']}"), *nodes]


def _value(name: str, kind: type, text: str) -> Any:
    try:
        return schema.flag(text) if kind is bool else kind(text)
    except (ValueError, vol.Invalid):
        wanted = "true or false" if kind is bool else "a number"
        raise InputError(name, f"expected {wanted}, not '{text}'") from None
