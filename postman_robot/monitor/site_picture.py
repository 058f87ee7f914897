"""A picture of a site to read coordinates from, with its reachable floor and its faults."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from postman_robot.learning.atomic import atomic_write
from postman_robot.monitor.building import COLOURS, Building, upright_image
from postman_robot.monitor.drawing import draw_building, map_height, plain_style
from postman_robot.site import InputError, Site

REACHABLE, FAULT = (0.35, 0.75, 0.45, 0.35), "#c62828"


def picture_path(site_file: Path) -> Path:
    """Name the picture so that it cannot be the map's own image, which is often SITE.png."""
    return site_file.with_name(f"{site_file.stem}-places.png")


def write_site_picture(
    path: Path,
    site: Site,
    routes: Sequence[NDArray[np.float64]] = (),
    faulty: Collection[str] = (),
    doors: Sequence[tuple[float, float]] = (),
) -> None:
    """Draw the site as a PNG."""
    if path.suffix.lower() != ".png":
        raise InputError(path, "the name must end in .png")
    building = Building.of(site)
    floor, extent = upright_image(site.require_map(), site.floor * np.uint8(255), 0)
    tint = np.empty((floor.height, floor.width, 4), np.uint8)
    tint[..., :3] = np.multiply(REACHABLE[:3], 255)
    tint[..., 3] = np.asarray(floor) * REACHABLE[3]
    with plain_style():
        figure = Figure((11, map_height(building, 10.3) + 1), layout="constrained")
        axes = figure.subplots()
        draw_building(axes, building)
        axes.imshow(tint, extent=extent)
        key: list[Patch | Line2D] = [
            Patch(color=REACHABLE, label="the robot's centre can get here")
        ]
        lines = [axes.plot(*route.T, color=COLOURS["robot"], lw=1.2)[0] for route in routes]
        for line in lines[:1]:
            line.set_label("route")
            key.append(line)
        places = [(p.x, p.y) for p in building.places if p.name in faulty]
        for points, marker, label in (
            (places, "o", "place with a fault"),
            (doors, "s", "too narrow"),
        ):
            if points:
                x, y = np.transpose(points)
                key += axes.plot(x, y, marker, ms=18, mfc="none", mec=FAULT, mew=2, label=label)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(22, steps=[1, 2, 5, 10]))
        axes.grid(color="#1f6fb2", alpha=0.25, lw=0.5)
        axes.legend(
            handles=key, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, frameon=False
        )
        with atomic_write(path) as file:
            figure.savefig(file, format="png", dpi=110)
