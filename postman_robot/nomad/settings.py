"""The driver's parameters: everything about a Nomad that the sources leave uncertain."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any

import voluptuous as vol

from postman_robot.nomad.addresses import host_and_port
from postman_robot.nomad.calibration import Calibration, model_of
from postman_robot.nomad.client import BAUDS
from postman_robot.nomad.frames import UNIT_M, UNIT_RAD
from postman_robot.nomad.link import LinkSettings
from postman_robot.nomad.state import IR_CLEAR, MODELS, RING
from postman_robot.site import InputError, RobotProfile, schema
from postman_robot.site.document import Document
from postman_robot.site.schema import number

SONAR_STEP_S = 0.004


def _baud(value: Any) -> int:
    return int(schema.choice(*map(str, BAUDS))(value))


def _ir_table(value: Any) -> list[float]:
    table = list(map(number(0, 2), value)) if isinstance(value, list) else []
    if len(table) != IR_CLEAR or table != sorted(table):
        raise vol.Invalid(f"expected {IR_CLEAR} distances, none less than the one before")
    return table


PARAMETERS: dict[str, tuple[schema.Validator, str]] = {
    "model": (schema.choice(*MODELS), "nomad200 or scout"),
    "baud": (_baud, "speed of a serial port"),
    "robot_timeout_s": (number(1, 255, whole=True), "silence after which the robot stops itself"),
    "stale_s": (number(0.05, 60), "silence of the driver after which the link stops the robot"),
    "recentre_m": (number(10, 80), "x or y at which the robot's odometry is set back to zero"),
    "ir_table_m": (_ir_table, "distance of each IR count from 0 to 14"),
    "sonar_no_echo_in": (number(20, 255, whole=True), "least sonar reading that means no echo"),
    "full_scale_v": (number(1, 100), "battery voltage at the top of the robot's scale"),
    "bumper_offset_deg": (number(-360, 360), "direction of bumper 0 when the heading is zero"),
    "track_m": (number(0.1, 1), "distance between a Scout's wheels"),
    "left_wheel_first": (schema.flag, "whether a Scout takes its left wheel's speed first"),
}


def read_settings(
    robot: RobotProfile,
    address: str,
    path: str = "",
    declare: Callable[[str, Any, str], Any] = lambda name, default, description: default,
) -> tuple[LinkSettings, Calibration]:
    """Take each parameter from `declare`, whose default is the file's value or else our own."""
    filed: dict[str, Any] = {}
    if path:
        validators = {name: validator for name, (validator, _) in PARAMETERS.items()}
        keys = schema.keys({}, validators | {"version": schema.version(1)})
        filed = Document(Path(path)).checked(keys)
    defaults = vars(LinkSettings(address, _refusing("robot", model_of, robot).name))
    defaults = defaults | vars(Calibration()) | {"ir_table_m": list(Calibration.ir_table_m)} | filed
    values = {}
    for name, (validator, description) in PARAMETERS.items():
        value = declare(name, defaults[name], description)
        text = list(map(str, value)) if name == "ir_table_m" else str(value)
        values[name] = _refusing(name, validator, text)
    if not address.startswith("/"):
        _refusing("address", host_and_port, address)
    model = _refusing("robot", model_of, robot, values["model"])

    # The guard counts on the profile's braking, so the robot is asked for just that.
    along, turning = round(robot.acceleration / UNIT_M), round(robot.turn_acceleration / UNIT_RAD)
    sweep_s = max(ring.sweep_s for ring in robot.sensors)
    calibration = Calibration(
        **{f.name: values.pop(f.name) for f in dataclasses.fields(Calibration)}
    )
    link = LinkSettings(
        address,
        accelerations=(along, turning, turning) if model.turret else (along, along, 0),
        sonar_interval=max(1, int(sweep_s / RING / SONAR_STEP_S)),
        **values,
    )
    return link, calibration


def _refusing(name: str, check: Callable[..., Any], *values: Any) -> Any:
    try:
        return check(*values)
    except (ValueError, vol.Invalid) as error:
        raise InputError(name, str(error)) from None
