"""Exact distances to the solid cells of a map: along a ray, within a cone, and all round.

The nearest solid point in a cone lies on one of its edges, straight along a grid axis, or at a
convex corner. Two or three rays and a list of corners therefore miss nothing, however thin.
Positions are metres in the grid's frame, whose origin is the map's lower left corner.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from postman_robot.learning.arrays import Array
from postman_robot.learning.kernel import kernel
from postman_robot.site import OccupancyMap

TILE = 8  # cells along the side of a bucket of corners


class Walls(NamedTuple):
    """A map inside a border of one solid cell, indexed for casting."""

    squares: Array  # [row, column, quadrant]: side of the free square that starts at the cell
    corners: Array  # (x, y) of the convex corners in cells, sorted by tile
    tiles: Array  # [tile row, tile column]: index of the tile's first corner
    cell_m: float


@lru_cache(maxsize=2)
def index_walls(map_: OccupancyMap) -> Walls:
    """Prepare a map for `cone` and `nearest`."""
    free = np.pad(map_.free, 1)
    squares = np.zeros((*free.shape, 4), np.uint8)
    _grow_squares(free, squares)
    a, b, c, d = (
        part.view(np.uint8) for part in (free[:-1, :-1], free[:-1, 1:], free[1:, :-1], free[1:, 1:])
    )
    rows, columns = np.nonzero((a + b + c + d == 3) | ((a == d) & (b == c) & (a != b)))
    corners = np.column_stack([columns, rows]) + 1
    high, wide = free.shape[0] // TILE + 1, free.shape[1] // TILE + 2
    tile = corners[:, 1] // TILE * wide + corners[:, 0] // TILE
    order = np.argsort(tile, kind="stable")
    tiles = np.searchsorted(tile[order], np.arange(high * wide)).reshape(high, wide)
    return Walls(
        squares, corners[order].astype(np.float32), tiles.astype(np.int32), float(map_.resolution)
    )


@kernel
def _grow_squares(free: Array, squares: Array) -> None:
    high, wide = free.shape
    for quadrant in range(4):
        right, up = 1 - 2 * (quadrant & 1), 1 - (quadrant & 2)
        for i in range(1, high - 1):
            row = high - 1 - i if up > 0 else i
            side = 0
            for j in range(1, wide - 1):
                column = wide - 1 - j if right > 0 else j
                beyond = min(
                    squares[row + up, column, quadrant], squares[row + up, column + right, quadrant]
                )
                side = min(side, beyond, 254) + 1 if free[row, column] else 0
                squares[row, column, quadrant] = side


@kernel
def _ray(squares: Array, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    """Jump from free square to free square. All lengths are in cells."""
    left, down = dx < 0, dy < 0
    quadrant = np.uint64(left + 2 * down)
    right, up = 1.0 - 2.0 * left, 1.0 - 2.0 * down
    per_x, per_y = 1 / max(abs(dx), 1e-12), 1 / max(abs(dy), 1e-12)
    column, row, travelled = int(x), int(y), 0.0
    while True:
        side = squares[np.uint64(row), np.uint64(column), quadrant]
        if side == 0:
            return travelled
        to_x, to_y = side + (column + left - x) * right, side + (row + down - y) * up
        travelled = min(to_x * per_x, to_y * per_y)
        if travelled >= limit:
            return limit
        column, row = int(x + dx * travelled + right * 1e-7), int(y + dy * travelled + up * 1e-7)


@kernel
def _tile_span(low: float, high: float, count: int) -> tuple[int, int]:
    return max(int(low), 0) // TILE, min(int(high) // TILE + 1, count)


@kernel
def cone(
    walls: Walls,
    x: float,
    y: float,
    dx: float,
    dy: float,
    half_cos: float,
    half_sin: float,
    limit: float,
) -> float:
    """Return metres to the nearest solid point within a half angle of the unit vector (dx, dy)."""
    squares, scale = walls.squares, 1 / walls.cell_m
    x, y = x * scale + 1, y * scale + 1
    if not (1 <= x < squares.shape[1] - 1 and 1 <= y < squares.shape[0] - 1):
        return 0.0
    ax, ay = dx * half_cos + dy * half_sin, dy * half_cos - dx * half_sin
    reach = limit * scale
    bx, by = dx * half_cos - dy * half_sin, dy * half_cos + dx * half_sin
    here = squares[int(y), int(x)]
    if min(here[(ax < 0) + 2 * (ay < 0)], here[(bx < 0) + 2 * (by < 0)]) >= reach + 1:
        return limit
    best = _ray(squares, x, y, ax, ay, reach)
    if half_sin > 0:
        best = _ray(squares, x, y, bx, by, best)
        if abs(dx) > half_cos:
            best = _ray(squares, x, y, math.copysign(1.0, dx), 0.0, best)
        elif abs(dy) > half_cos:
            best = _ray(squares, x, y, 0.0, math.copysign(1.0, dy), best)
        far, tiles, squared = best / half_cos, walls.tiles, best * best
        first, last = _tile_span(
            x + far * min(0.0, ax, bx), x + far * max(0.0, ax, bx), tiles.shape[1] - 1
        )
        bottom, top = _tile_span(
            y + far * min(0.0, ay, by), y + far * max(0.0, ay, by), tiles.shape[0]
        )
        for row in range(bottom, top):
            for i in range(tiles[row, first], tiles[row, last]):
                cx, cy = walls.corners[i, 0] - x, walls.corners[i, 1] - y
                inside = (ax * cy >= ay * cx) & (bx * cy <= by * cx)
                squared = min(squared, cx * cx + cy * cy if inside else squared)
        if squared < best * best:
            best = math.sqrt(squared)
    return best * walls.cell_m if best < reach else limit


@kernel
def nearest(walls: Walls, x: float, y: float, limit: float) -> tuple[float, float]:
    """Return the vector to the nearest solid point, or one of length `limit` if none is nearer."""
    squares, tiles, scale = walls.squares, walls.tiles, 1 / walls.cell_m
    x, y, best = x * scale + 1, y * scale + 1, limit * scale
    if not (1 <= x < squares.shape[1] - 1 and 1 <= y < squares.shape[0] - 1):
        return 0.0, 0.0
    to_x, to_y = best, 0.0
    for dx, dy in ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)):
        length = _ray(squares, x, y, dx, dy, best)
        if length < best:
            best, to_x, to_y = length, dx * length, dy * length
    first, last = _tile_span(x - best, x + best, tiles.shape[1] - 1)
    bottom, top = _tile_span(y - best, y + best, tiles.shape[0])
    for row in range(bottom, top):
        for i in range(tiles[row, first], tiles[row, last]):
            cx, cy = walls.corners[i, 0] - x, walls.corners[i, 1] - y
            if cx * cx + cy * cy < to_x * to_x + to_y * to_y:
                to_x, to_y = cx, cy
    return to_x * walls.cell_m, to_y * walls.cell_m
