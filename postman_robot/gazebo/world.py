"""The SDF world of a site: its floor, its walls, a mark on each place, and the robot."""

import math
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from postman_robot.gazebo.markup import document, fields, shape, system, tag, visual
from postman_robot.gazebo.model import robot_model, unseen_by_rays
from postman_robot.gazebo.walls import stl, tiles, wall_triangles
from postman_robot.site import OccupancyMap, RobotProfile, Site

LONGEST_STEP_S = 0.02
FLOOR, WALL, WALL_TOP = (0.8, 0.8, 0.78, 1.0), (0.6, 0.62, 0.68, 1.0), (0.2, 0.2, 0.24, 1.0)
MARKS = {
    "office": (0.2, 0.5, 0.95, 1.0),
    "mailbox": (0.95, 0.7, 0.1, 1.0),
    "charger": (0.15, 0.7, 0.3, 1.0),
}


def steps_per_cycle(robot: RobotProfile) -> int:
    """How many steps of the physics make one control cycle."""
    return math.ceil(round(robot.period_s / LONGEST_STEP_S, 6))


def write_world(
    folder: Path, site: Site, pose: tuple[float, float, float], seed: int, name: str, pace: float
) -> Path:
    """Write the world `name` and its meshes, and return the world's file.

    The robot's topics begin with `/<name>`. The world runs at no more than `pace` times real time.
    """
    timing = fields(
        max_step_size=site.robot.period_s / steps_per_cycle(site.robot), real_time_factor=pace
    )
    world = tag(
        "world",
        tag("physics", *timing, name="cycle", type="ignored"),
        *map(system, ("physics", "contact", "user-commands", "scene-broadcaster")),
        system("sensors", tag("render_engine", "ogre2")),
        tag("scene", *fields(ambient=(0.6, 0.6, 0.6, 1), grid="false", shadows="false")),
        tag("light", tag("direction", (0.3, 0.5, -0.8)), name="sun", type="directional"),
        _building(site.require_map(), folder),
        _marks(site),
        _window(pose),
        robot_model(site.robot, pose, seed, f"/{name}"),
        name=name,
    )
    path = folder / "world.sdf"
    path.write_text(document(tag("sdf", world, version="1.9")), encoding="utf-8")
    return path


def _building(world: OccupancyMap, folder: Path) -> Element:
    def mesh(name: str, triangles: NDArray[np.float64]) -> Element:
        (folder / f"{name}.stl").write_bytes(stl(triangles))
        return shape("mesh", uri=folder / f"{name}.stl")

    triangles = wall_triangles(world)
    upright = triangles[:, :, 2].min(axis=1) == 0
    sides = {f"walls{i}": tile for i, tile in enumerate(tiles(triangles[upright]))}
    rows, columns = world.occupancy.shape
    size = (columns * world.resolution, rows * world.resolution)
    middle = (*world.to_world((columns / 2, rows / 2)).tolist(), 0, 0, 0, world.origin[2])
    floor = shape("plane", normal=(0, 0, 1), size=size)
    link = tag(
        "link",
        tag("collision", floor, tag("pose", middle), name="floor"),
        visual("floor", floor, FLOOR, tag("pose", middle), unseen_by_rays()),
        tag("collision", mesh("walls", triangles[upright]), name="walls"),
        *(visual(name, mesh(name, tile), WALL) for name, tile in sides.items()),
        visual("tops", mesh("tops", triangles[~upright]), WALL_TOP, unseen_by_rays()),
        name="building",
    )
    return tag("model", tag("static", "true"), link, name="building")


def _marks(site: Site) -> Element:
    """Paint a disc on the floor at each place, under its topic name, which is safe in SDF."""
    disc = shape("cylinder", radius=0.4, length=0.004)
    discs = [
        visual(
            name,
            disc,
            MARKS[place.kind],
            tag("pose", (*place.pose[:2], 0, 0, 0, 0)),
            unseen_by_rays(),
        )
        for name, place in zip(site.topic_names, site.places, strict=True)
    ]
    return tag("model", tag("static", "true"), tag("link", *discs, name="places"), name="places")


def _window(pose: tuple[float, float, float]) -> Element:
    """Lay out Gazebo's window, looking down on the robot."""

    def panel(name: str, *settings: Element, **properties: str | bool | float) -> Element:
        kinds = {str: "string", bool: "bool", float: "double"}
        look = [
            tag("property", str(value).lower(), key=key, type=kinds[type(value)])
            for key, value in properties.items()
        ]
        title = tag("title", "3D View" if settings else name)  # the stock buttons anchor to it
        return tag("plugin", tag("gz-gui", title, *look), *settings, filename=name, name=name)

    camera = (pose[0], pose[1] - 6, 9, 0, 0.85, math.pi / 2)
    view = fields(engine="ogre2", scene="scene", ambient_light=(0.6,) * 3, camera_pose=camera)
    unseen = (
        "GzSceneManager",
        "InteractiveViewControl",
        "CameraTracking",
        "EntityContextMenuPlugin",
    )
    return tag(
        "gui",
        panel("MinimalScene", *view, state="docked", showTitleBar=False),
        *(
            panel(name, state="floating", showTitleBar=False, width=5.0, height=5.0)
            for name in unseen
        ),
        panel("EntityTree", state="docked"),
    )
