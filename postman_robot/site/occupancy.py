"""Maps in the format of ROS's map_server."""

import math
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from postman_robot.site import schema
from postman_robot.site.document import Document
from postman_robot.site.errors import InputError

MAX_CELLS = 25_000_000
FREE, OCCUPIED, UNKNOWN = 0, 100, -1

_SCHEMA = schema.keys(
    {
        "image": schema.text,
        "resolution": schema.number(0.005, 1),
        "origin": schema.numbers(("x", "y", "yaw")),
        "negate": schema.flag,
        "occupied_thresh": schema.number(0, 1),
        "free_thresh": schema.number(0, 1),
    },
    {"mode": schema.choice("trinary", "scale", "raw")},
)


@dataclass(frozen=True, eq=False)
class OccupancyMap:
    """A grid whose row 0 is the bottom. Every cell that is not free is solid.

    `occupancy` is 0 where free, up to 100 where occupied and -1 where unknown. `resolution` is in
    metres, and `origin` is the pose of the lower left corner.
    """

    occupancy: NDArray[np.int8]
    resolution: float
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)
    path: Path | None = None

    @classmethod
    def from_free(cls, free: NDArray[np.bool_], resolution: float) -> "OccupancyMap":
        """Make a map with its corner at the origin from a mask of free cells."""
        return cls(np.where(free, FREE, OCCUPIED).astype(np.int8), resolution)

    @cached_property
    def free(self) -> NDArray[np.bool_]:
        """Which cells are open floor."""
        return np.ascontiguousarray(self.occupancy == FREE)

    @cached_property
    def clearance(self) -> NDArray[np.float32]:
        """Metres from each cell's centre to the nearest solid cell's side, or to the map's edge."""
        from scipy import ndimage  # slow to import, and most nodes never need it

        cells = ndimage.distance_transform_edt(np.pad(self.free, 1))[1:-1, 1:-1]
        return np.asarray((cells - 0.5) * self.resolution, np.float32)

    def to_grid(self, points: ArrayLike) -> NDArray[np.float64]:
        """Turn (..., 2) points into (column, row) in cells; a cell's centre is at + 0.5."""
        return (np.asarray(points, float) - self.origin[:2]) @ self._rotation / self.resolution

    def to_world(self, grid: ArrayLike) -> NDArray[np.float64]:
        """The inverse of `to_grid`."""
        return np.asarray(grid, float) * self.resolution @ self._rotation.T + self.origin[:2]

    def cell(self, point: ArrayLike) -> tuple[int, int] | None:
        """Return the (row, column) that holds `point`, or None outside the map."""
        column, row = self.to_grid(point)
        rows, columns = self.occupancy.shape
        return (int(row), int(column)) if 0 <= row < rows and 0 <= column < columns else None

    @cached_property
    def _rotation(self) -> NDArray[np.float64]:
        cos, sin = math.cos(self.origin[2]), math.sin(self.origin[2])
        return np.array([[cos, -sin], [sin, cos]])


def load_map(path: str | Path) -> OccupancyMap:
    """Read a map's YAML file and its image, by the rules of Nav2's map_server."""
    document = Document(Path(path))
    meta = document.checked(_SCHEMA)
    free, occupied = meta["free_thresh"], meta["occupied_thresh"]
    if free >= occupied:
        raise document.error(["free_thresh"], "must be below occupied_thresh")
    image = document.path.parent / meta["image"].replace("\\", "/")
    if not image.is_file():
        raise document.error(["image"], f"no such file: {image}")
    pixels, white, opaque = _read_image(image)

    shade, mode = np.arange(white + 1) / white, meta.get("mode", "trinary")
    if mode == "raw":
        value = np.round(shade * 255)
        table = np.select([value <= 100 * free, value <= 100], [FREE, value], UNKNOWN)
    else:
        chance = shade if meta["negate"] else 1 - shade
        between = np.ceil(100 * (chance - free) / (occupied - free)) if mode == "scale" else UNKNOWN
        table = np.select([chance >= occupied, chance <= free], [OCCUPIED, FREE], between)
    occupancy = table.astype(np.int8)[pixels]
    if mode != "raw":
        occupancy[~opaque] = UNKNOWN
    if not (occupancy == FREE).any():
        raise document.error([], "the map has no free cell; check negate, mode and free_thresh")
    return OccupancyMap(occupancy[::-1].copy(), meta["resolution"], meta["origin"], document.path)


def _read_image(path: Path) -> tuple[NDArray[np.integer], int, NDArray[np.bool_]]:
    """Return the grey levels, the level of white, and which pixels are opaque."""
    too_large = InputError(path, f"the image is over the limit of {MAX_CELLS:,} cells")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            # Named formats only: Pillow hands some others to outside programs.
            image = Image.open(path, formats=["PNG", "PPM", "BMP", "JPEG"])
        with image:
            if image.width * image.height > MAX_CELLS:
                raise too_large
            if image.mode.startswith("I"):
                pixels = np.asarray(image)
                return pixels, 65535, pixels != image.info.get("transparency", -1)
            grey, alpha = np.moveaxis(np.asarray(image.convert("RGBA").convert("LA")), 2, 0)
            return grey, 255, alpha == 255
    except Image.DecompressionBombError:
        raise too_large from None
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(path, f"not a whole PGM, PNG, BMP or JPEG image: {error}") from None
