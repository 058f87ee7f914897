"""A site as an onlooker needs it, so that neither a panel nor a report needs the site's files."""

import base64
import io
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from postman_robot.site import OccupancyMap, Site
from postman_robot.site.model import name_key
from postman_robot.site.occupancy import UNKNOWN
from postman_robot.site.schema import unknown

VERSION, LONGEST_SIDE, MARGIN_M = 1, 2000, 0.6
WALL, UNMAPPED, FLOOR = 70, 222, 255
COLOURS = {"office": "#1f6fb2", "mailbox": "#c2571a", "charger": "#1b8a4b", "robot": "#7a3fb0"}

Extent = tuple[float, float, float, float]  # left, right, bottom and top, in metres


class Spot(NamedTuple):
    """A place, and the form its name takes in topics and services."""

    name: str
    kind: str
    topic: str
    x: float
    y: float


@dataclass(frozen=True)
class Building:
    """`picture` is a PNG of the map that covers `extent`, with x to the right and y up."""

    name: str
    places: tuple[Spot, ...]
    picture: bytes
    extent: Extent
    radius_m: float
    threshold_percent: float

    @classmethod
    def of(cls, site: Site) -> "Building":
        """Describe a site that has a map."""
        map_, png = site.require_map(), io.BytesIO()
        shades = np.full(map_.free.shape, WALL, np.uint8)
        shades[map_.free], shades[map_.occupancy == UNKNOWN] = FLOOR, UNMAPPED
        image, extent = upright_image(map_, shades, UNMAPPED)
        image.save(png, "PNG")
        places = tuple(
            Spot(place.name, place.kind, topic, *place.pose[:2])
            for place, topic in zip(site.places, site.topic_names, strict=True)
        )
        threshold = site.battery.threshold_percent
        return cls(site.path.stem, places, png.getvalue(), extent, site.robot.radius_m, threshold)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Building":
        """The inverse of `to_json`."""
        if data["version"] > VERSION:
            raise ValueError("the site is described by a newer postman_robot; upgrade this one")
        return cls(
            data["name"],
            tuple(Spot(**place) for place in data["places"]),
            base64.b64decode(data["picture"]),
            tuple(data["extent"]),
            data["radius_m"],
            data["threshold_percent"],
        )

    def to_json(self) -> dict[str, Any]:
        """Return plain values."""
        return vars(self) | {
            "version": VERSION,
            "places": [place._asdict() for place in self.places],
            "picture": base64.b64encode(self.picture).decode(),
        }

    @property
    def offices(self) -> list[Spot]:
        """The places where letters wait."""
        return [place for place in self.places if place.kind == "office"]

    def find(self, name: str, office: bool = False) -> Spot:
        """Find a place by its name, in any letter case, or by its topic name."""
        places = self.offices if office else self.places
        known = {name_key(p.topic): p for p in places} | {name_key(p.name): p for p in places}
        if name_key(name) not in known:
            what = "office" if office else "place"
            raise ValueError(unknown(what, name, (place.name for place in places)))
        return known[name_key(name)]


def upright_image(
    map_: OccupancyMap, shades: NDArray[np.uint8], fill: int
) -> tuple[Image.Image, Extent]:
    """Cut a grid of the map's shape down to its free part, and turn it to the world's axes."""
    margin = math.ceil(MARGIN_M / map_.resolution)
    rows, columns = (
        slice(max(0, used[0] - margin), min(size, used[-1] + 1 + margin))
        for used, size in zip(
            (np.flatnonzero(map_.free.any(axis)) for axis in (1, 0)), shades.shape, strict=True
        )
    )
    image = Image.fromarray(shades[rows, columns][::-1])
    image = image.rotate(math.degrees(map_.origin[2]), expand=True, fillcolor=fill)
    x, y = map_.to_world(
        [(columns.start + columns.stop) / 2, (rows.start + rows.stop) / 2]
    ).tolist()
    dx, dy = (side * map_.resolution / 2 for side in image.size)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BOX)
    return image, (x - dx, x + dx, y - dy, y + dy)
