"""The SDF model of a robot: two driven wheels, a caster, a bumper and a fan of rays."""

import math
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from postman_robot.gazebo.appearance import parts
from postman_robot.gazebo.markup import fields, shape, system, tag, visual
from postman_robot.site import RobotProfile

MODEL = "robot"
RAYS = 512  # the most that Gazebo draws at its lowest resolution
RAY_HEIGHT_M = 0.25
UNSEEN_FLAG = 1
MASS_KG = 20.0


def ray_angles() -> NDArray[np.float64]:
    """The directions of the rays: half a step off the diagonals, where Gazebo gets them wrong."""
    return (np.arange(RAYS) + 0.5) * math.tau / RAYS - math.pi


def unseen_by_rays() -> Element:
    """Mark a visual as only for people, which also saves drawing it for every scan."""
    return tag("visibility_flags", UNSEEN_FLAG)


def robot_model(
    robot: RobotProfile, pose: tuple[float, float, float], seed: int, topics: str
) -> Element:
    """Make the model, whose topics begin with `topics`.

    Its wheels differ a little from the size that the drive assumes, by `seed`, which gives the
    odometry the scale error and the heading bias of the profile.
    """
    track, wheel = 1.3 * robot.radius_m, 0.25 * robot.radius_m
    scale, bias = np.random.default_rng(seed).uniform(-1, 1, 2).tolist()
    mean = wheel * (1 + scale * robot.odometry_scale_error)
    excess = wheel * bias * robot.odometry_heading_bias * track / 2
    each_cycle = 1.01 * robot.control_hz  # so that rounding never skips one
    drive = fields(
        left_joint="left",
        right_joint="right",
        wheel_separation=track,
        wheel_radius=wheel,
        topic=f"{topics}/cmd_vel",
        odom_topic=f"{topics}/odometry",
        odom_publish_frequency=each_cycle,
        max_linear_acceleration=robot.acceleration,
        min_linear_acceleration=-robot.acceleration,
        max_angular_acceleration=robot.turn_acceleration,
        min_angular_acceleration=-robot.turn_acceleration,
    )
    truth = fields(odom_topic=f"{topics}/true_pose", odom_publish_frequency=each_cycle)
    return tag(
        "model",
        tag("pose", (*pose[:2], 0, 0, 0, pose[2])),
        _body(robot, topics),
        *_wheel("left", track / 2, mean - excess),
        *_wheel("right", -track / 2, mean + excess),
        system("diff-drive", *drive),
        system("odometry-publisher", *truth),
        name=MODEL,
    )


def _body(robot: RobotProfile, topics: str) -> Element:
    """It stands on three points: on four, the casters can take all the weight off the wheels."""
    drawn, radius = parts(robot), robot.radius_m
    base, caster = drawn[0], 0.15 * radius
    visuals = [
        visual(
            part.name,
            shape("cylinder", radius=part.radius, length=part.length),
            part.colour,
            tag("pose", part.pose),
            unseen_by_rays(),
        )
        for part in drawn
    ]
    hull = shape("cylinder", radius=base.radius, length=base.length)
    touch = tag("contact", *fields(collision="hull", topic=f"{topics}/contacts"))
    return tag(
        "link",
        _inertial(MASS_KG, radius, tag("pose", (-0.2 * radius, 0, 0.1 * radius, 0, 0, 0))),
        tag("collision", hull, tag("pose", base.pose), name="hull"),
        _ball("caster", caster, 0.0, tag("pose", (-0.8 * radius, 0, caster, 0, 0, 0))),
        *visuals,
        tag("sensor", touch, name="bumper", type="contact"),
        _fan(robot, topics),
        name="base_link",
    )


def _fan(robot: RobotProfile, topics: str) -> Element:
    """One sensor serves every ring: a sensor for each beam runs ten times slower."""
    first, *_, last = ray_angles().tolist()
    reach = max(ring.ring_radius_m + ring.max_m for ring in robot.sensors)
    lidar = tag(
        "lidar",
        tag("scan", tag("horizontal", *fields(samples=RAYS, min_angle=first, max_angle=last))),
        tag("range", *fields(min=robot.radius_m / 2, max=reach + robot.radius_m)),
        tag("visibility_mask", 0xFFFFFFFF & ~UNSEEN_FLAG),
    )
    settings = fields(
        pose=(0, 0, RAY_HEIGHT_M, 0, 0, 0), topic=f"{topics}/rays", update_rate=robot.control_hz
    )
    return tag("sensor", *settings, lidar, name="rays", type="gpu_lidar")


def _wheel(name: str, y: float, radius: float) -> tuple[Element, Element]:
    """A ball meets the floor at one point, so the track is exactly what the drive assumes."""
    link = tag(
        "link",
        tag("pose", (0, y, radius, 0, 0, 0)),
        _inertial(MASS_KG / 10, radius),
        _ball("tyre", radius, 1.0),
        name=f"{name}_wheel",
    )
    ends = fields(parent="base_link", child=f"{name}_wheel")
    return link, tag("joint", *ends, tag("axis", tag("xyz", (0, 1, 0))), name=name, type="revolute")


def _ball(name: str, radius: float, friction: float, *more: Element) -> Element:
    surface = tag("surface", tag("friction", tag("ode", *fields(mu=friction, mu2=friction))))
    return tag("collision", shape("sphere", radius=radius), surface, *more, name=name)


def _inertial(mass: float, radius: float, *more: Element) -> Element:
    moment = 0.4 * mass * radius**2
    inertia = tag("inertia", *fields(ixx=moment, iyy=moment, izz=moment))
    return tag("inertial", tag("mass", mass), inertia, *more)
