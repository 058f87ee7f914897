"""A whole percept as one array, so that every node sees the same cycle."""

import dataclasses
from array import array
from typing import Any

import numpy as np
from std_msgs.msg import Float64MultiArray

from postman_robot.sensing.fusion import Fusion, Percept
from postman_robot.site import RobotProfile

_FIELDS = [field.name for field in dataclasses.fields(Percept)]


def blank_percept(robot: RobotProfile) -> Percept:
    """Return the percept of an empty world. Running a cycle on it loads the compiled code."""
    return Fusion(robot).update(0.0, (0.0, 0.0, 0.0), (0.0, 0.0), np.full(robot.beams, np.inf))


def percept_to_ros(percept: Percept) -> Float64MultiArray:
    """Join the fields in their order, each after its length."""
    data = array("d")
    for name in _FIELDS:
        values = np.asarray(getattr(percept, name), float)
        data.append(values.size)
        data.frombytes(values.tobytes())
    return Float64MultiArray(data=data)


def percept_from_ros(message: Float64MultiArray, like: Percept) -> Percept | None:
    """Split the fields again. Return None unless they have the sizes of those of `like`."""
    data, at = np.frombuffer(message.data), 0
    fields: dict[str, Any] = {}
    for name in _FIELDS:
        model = getattr(like, name)
        size = 1 if isinstance(model, float) else len(model)
        if at + size >= len(data) or data[at] != size:
            return None
        values, at = data[at + 1 : at + 1 + size], at + 1 + size
        if isinstance(model, np.ndarray):
            fields[name] = values
        else:
            fields[name] = tuple(values.tolist()) if isinstance(model, tuple) else float(values[0])
    return Percept(**fields)
