"""What a robot looks like, as cylinders: the same in Gazebo and, through a URDF, in RViz."""

import math
from typing import NamedTuple

from postman_robot.gazebo.markup import Colour, document, tag
from postman_robot.site import RobotProfile

DARK, SHELL, GOLD = (0.1, 0.1, 0.12, 1.0), (0.15, 0.35, 0.7, 1.0), (0.95, 0.75, 0.2, 1.0)
RED, WHITE = (0.85, 0.15, 0.1, 1.0), (0.95, 0.95, 0.95, 1.0)
GROUND_CLEARANCE_M = 0.02


class Cylinder(NamedTuple):
    """One part. `pose` is x, y, z, roll, pitch and yaw from the floor under the robot's centre."""

    name: str
    radius: float
    length: float
    pose: tuple[float, ...]
    colour: Colour


def parts(robot: RobotProfile) -> list[Cylinder]:
    """Draw a base, a turret with each ring's transducers, and a red mark on top at the front."""
    radius = robot.radius_m
    turret = max(ring.ring_radius_m for ring in robot.sensors) or 0.8 * radius
    tall = any(ring.kind != "lidar" for ring in robot.sensors)
    waist, top = 0.7 * radius + GROUND_CLEARANCE_M, (2.8 if tall else 1.3) * radius + 0.02
    drawn = [
        _upright("base", radius, GROUND_CLEARANCE_M, waist, DARK),
        _upright("turret", turret, waist, top, SHELL),
        _upright("front", 0.2 * turret, top, top + 0.01, RED, x=0.7 * turret),
    ]
    for level, ring in enumerate(robot.sensors, 1):
        if ring.kind == "lidar":
            drawn.append(_upright(f"ring{level}", 0.2 * radius, top, top + 0.04, DARK))
            continue
        z = top - (top - waist) * (level - 0.7) / len(robot.sensors)
        size, colour = (0.09 * turret, GOLD) if ring.kind == "sonar" else (0.05 * turret, WHITE)
        for i, angle in enumerate(ring.angles.tolist()):
            pose = (turret * math.cos(angle), turret * math.sin(angle), z, 0, math.pi / 2, angle)
            drawn.append(Cylinder(f"ring{level}_{i}", size, 0.01, pose, colour))
    return drawn


def urdf(robot: RobotProfile, frame: str = "base_link") -> str:
    """Describe the robot as the single link `frame`, which needs no joint states."""
    visuals = [
        tag(
            "visual",
            tag("origin", xyz=part.pose[:3], rpy=part.pose[3:]),
            tag("geometry", tag("cylinder", radius=part.radius, length=part.length)),
            tag("material", tag("color", rgba=part.colour), name=part.name),
            name=part.name,
        )
        for part in parts(robot)
    ]
    return document(tag("robot", tag("link", *visuals, name=frame), name="postman"))


def _upright(
    name: str, radius: float, low: float, high: float, colour: Colour, x: float = 0.0
) -> Cylinder:
    return Cylinder(name, radius, high - low, (x, 0, (low + high) / 2, 0, 0, 0), colour)
