"""A robot profile as the records that kernels read."""

import math

import numpy as np

from postman_robot.learning.arrays import Array
from postman_robot.site import RobotProfile

SECTORS = 16


def record_type(floats: str, integers: str = "") -> np.dtype:
    """Make a structured type from two lists of field names."""
    fields = [(name, "f8") for name in floats.split()] + [(n, "i8") for n in integers.split()]
    return np.dtype(fields, align=True)


BODY = record_type(
    "radius speed turn_rate acceleration turn_acceleration period delay scale_error heading_bias"
)
BEAM = record_type(
    "cos sin half_cos half_sin offset min max noise noise_fraction fault_rate level",
    "ring sonar covered every phase sector sectors",
)


def body_record(robot: RobotProfile) -> Array:
    """Return one BODY, in SI units."""
    limits = robot.max_speed, robot.max_turn_rate, robot.acceleration, robot.turn_acceleration
    drift = robot.odometry_scale_error, robot.odometry_heading_bias
    return np.array(
        [(robot.radius_m, *limits, robot.period_s, robot.command_delay_s, *drift)], BODY
    )


def beam_table(robot: RobotProfile) -> Array:
    """Return a BEAM for each entry of `ranges`.

    A beam fires in the cycles whose number is `phase` modulo `every`. It overlaps `sectors`
    sectors, from `sector` on. `level` is the step between its readings in metres, or 0. It
    is `covered` if another ring measures what is too near for it.
    """
    table = np.zeros(robot.beams, BEAM)
    spans = [(r.ring_radius_m + r.min_m, r.ring_radius_m + r.max_m) for r in robot.sensors]
    for number, ring in enumerate(robot.sensors):
        beams, angles, half = table[robot.ring_slices[ring.name]], ring.angles, ring.cone / 2
        every = max(1, round(ring.sweep_s * robot.control_hz))
        blind = spans[number][0]
        inset = max(half - 1e-6, 0)
        first, last = (
            np.floor((angles + side) / math.tau * SECTORS + 0.5) for side in (-inset, inset)
        )
        columns = {
            "cos": np.cos(angles),
            "sin": np.sin(angles),
            "half_cos": math.cos(half),
            "half_sin": math.sin(half),
            "offset": ring.ring_radius_m,
            "min": ring.min_m,
            "max": ring.max_m,
            "noise": ring.noise_m,
            "noise_fraction": ring.noise_fraction,
            "fault_rate": ring.fault_rate,
            "level": (ring.max_m - ring.min_m) / ring.levels if ring.levels else 0,
            "ring": number,
            "sonar": ring.kind == "sonar",
            "covered": any(near < blind <= far + 1e-6 for near, far in spans),
            "every": every,
            "phase": np.arange(ring.count) % every if ring.kind == "sonar" else 0,
            "sector": first % SECTORS,
            "sectors": last - first + 1,
        }
        for name, values in columns.items():
            beams[name] = values
    return table


def require_beams(values: Array, beams: Array) -> None:
    """Refuse readings of another robot, which a kernel would read past the end of."""
    if values.shape != beams.shape:
        raise ValueError(f"the robot has {len(beams)} beams, not {values.size}")
