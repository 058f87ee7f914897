"""A map's walls as meshes, which Gazebo draws and collides with far faster than many boxes."""

import numpy as np
from numpy.typing import NDArray

from postman_robot.site import OccupancyMap

HEIGHT_M = 1.0
CAP_M = 0.25  # how far a wall's top reaches into solid ground
TILE_TRIANGLES = 300

_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def wall_triangles(world: OccupancyMap) -> NDArray[np.float64]:
    """Return (n, 3, 3) corners on the map. Sides face the free cells; the map's edge is a wall."""
    from scipy import ndimage  # slow to import

    free = np.pad(world.free, 1)
    quads = []
    for axis, cells in enumerate((free, free.T)):
        for facing in (1, -1):
            line, start, end = _runs(np.diff(cells.astype(np.int8), axis=0) == facing)
            along = np.stack([start, start, end, end][:: facing * (1 - 2 * axis)], 1)
            across = np.stack([line + 1] * 4, 1)
            quads.append((*(along, across)[:: 1 - 2 * axis], np.array([0, 1, 1, 0])))
    near = ndimage.maximum_filter(free, 2 * int(np.ceil(CAP_M / world.resolution)) + 1)
    row, start, end = _runs(near & ~free)
    quads.append((np.stack([start, end, end, start], 1), row[:, None] + [0, 0, 1, 1], np.ones(4)))
    grid = np.concatenate([np.stack(np.broadcast_arrays(*quad), 2) for quad in quads])
    corners = np.dstack([world.to_world(grid[..., :2] - 1), grid[..., 2] * HEIGHT_M])
    return corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)


def tiles(triangles: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """Group triangles that lie together, so that a scan draws only the groups in its reach."""
    if len(triangles) <= TILE_TRIANGLES:
        return [triangles]
    middles = triangles.mean(axis=1)
    order = np.argsort(middles[:, np.ptp(middles[:, :2], axis=0).argmax()])
    return [tile for half in np.array_split(triangles[order], 2) for tile in tiles(half)]


def stl(triangles: NDArray[np.float64]) -> bytes:
    """Encode as binary STL."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    facets = np.zeros(len(triangles), _FACET)
    facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    facets["corners"] = triangles
    return bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes()


def _runs(mask: NDArray[np.bool_]) -> tuple[NDArray[np.intp], ...]:
    """Return the row, the first column and the column past the last of each run of True."""
    change = np.diff(np.pad(mask, ((0, 0), (1, 1))).astype(np.int8))
    return *np.nonzero(change == 1), np.nonzero(change == -1)[1]
