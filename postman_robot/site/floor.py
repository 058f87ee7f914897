"""Where a robot fits on a map, and how far apart points on that floor are."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from postman_robot.site.occupancy import OccupancyMap

FINEST_PATCH_M, MOST_PATCHES = 0.15, 12_000


def floor_around(map_: OccupancyMap, clearance_m: float, point: ArrayLike) -> NDArray[np.bool_]:
    """Return the cells with `clearance_m` to spare that can be reached from `point`."""
    labels, _ = ndimage.label(map_.clearance >= clearance_m)
    cell = map_.cell(point)
    return np.asarray((labels == (labels[cell] if cell else 0)) & (labels > 0))


class FloorDistances:
    """Shortest ways from anywhere on a connected floor to a few goals, to within a few percent.

    The floor is cut into small connected patches, so that the search costs the same in a house and
    on a campus, and still neither closes a narrow door nor leaks through a thin wall.
    """

    def __init__(self, map_: OccupancyMap, floor: NDArray[np.bool_], goals: ArrayLike) -> None:
        self._map = map_
        side = max(FINEST_PATCH_M / map_.resolution, math.sqrt(floor.sum() / MOST_PATCHES))
        self._patch_of = _patches(floor, math.ceil(side))
        rows, columns = np.nonzero(floor)
        patch = self._patch_of[rows, columns]
        sums = np.column_stack([np.bincount(patch, columns + 0.5), np.bincount(patch, rows + 0.5)])
        self._centres = map_.to_world(sums / np.bincount(patch)[:, None])
        self._goals = np.asarray(goals, float)
        starts = [self._patch_at(goal) for goal in self._goals]
        self._metres = dijkstra(self._graph(), indices=starts).astype(np.float32)

    def metres_from(self, point: ArrayLike) -> NDArray[np.float64]:
        """Return the length of the way from `point` to each goal."""
        straight = np.linalg.norm(self._goals - np.asarray(point), axis=1)
        return np.asarray(np.maximum(self._metres[:, self._patch_at(point)], straight))

    def _patch_at(self, point: ArrayLike) -> int:
        cell = self._map.cell(point)
        if cell and self._patch_of[cell] >= 0:
            return int(self._patch_of[cell])
        return int(np.linalg.norm(self._centres - np.asarray(point), axis=1).argmin())

    def _graph(self) -> sparse.csr_matrix:
        count, ends = len(self._centres), []
        for grid in (self._patch_of, self._patch_of.T):
            touching = (grid[1:] != grid[:-1]) & (grid[1:] >= 0) & (grid[:-1] >= 0)
            ends.append([grid[1:][touching], grid[:-1][touching]])
        a, b = np.concatenate(ends, axis=1)
        near = sparse.csr_matrix((np.ones(len(a)), (a, b)), (count, count))
        near = near + near.T + sparse.identity(count)
        a, b = (near @ near @ near).nonzero()  # three hops give 16 directions, not 4
        lengths = np.linalg.norm(self._centres[a] - self._centres[b], axis=1)
        return sparse.csr_matrix((lengths, (a, b)), (count, count))


def _patches(floor: NDArray[np.bool_], side: int) -> NDArray[np.int32]:
    """Number the connected parts of each `side` x `side` square; -1 is off the floor."""
    rows, columns = (np.arange(n) + np.arange(n) // side for n in floor.shape)
    spaced = np.zeros((rows[-1] + 1, columns[-1] + 1), bool)
    spaced[np.ix_(rows, columns)] = floor
    return np.asarray(ndimage.label(spaced)[0][np.ix_(rows, columns)] - 1)
