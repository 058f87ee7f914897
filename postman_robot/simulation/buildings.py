"""Generated buildings to train in: rooms, corridors, doors, dead ends, furniture and clutter."""

import math

import numpy as np
from PIL import Image, ImageDraw

from postman_robot.learning.arrays import Array
from postman_robot.navigation.planner import Planner
from postman_robot.site import OccupancyMap, RobotProfile

CELL_M = 0.05
Room = tuple[int, int, int, int]  # bottom, top, left, right, in cells


def generate_building(
    random: np.random.Generator, passable_m: float, side_m: float = 12.0
) -> OccupancyMap:
    """Draw a square building whose narrowest doors are twice `passable_m` wide."""
    side, narrowest = round(side_m / CELL_M), math.ceil(2 * passable_m / CELL_M)
    free = np.zeros((side, side), bool)
    free[2:-2, 2:-2] = True
    doors: list[tuple[Array, slice]] = []
    _divide(
        random, free, (2, side - 2, 2, side - 2), narrowest, random.uniform(3.5, 9) / CELL_M, doors
    )
    for wall, gap in doors:
        wall[:, gap] = True
    image = Image.fromarray(free)
    draw = ImageDraw.Draw(image)
    for _ in range(random.integers(2, 4 + int(side_m**2 / 10))):
        centre = complex(*random.uniform(0, side, 2))
        corners = _rectangle(random, centre, random.uniform(0.15, 0.7, 2) / CELL_M)
        if (kind := random.random()) < 0.3:  # a table, of which the sensors see the legs
            draw.point(corners, 0)
        elif kind < 0.45:
            size = random.uniform(0.05, 0.35) / CELL_M
            draw.ellipse(
                [centre.real - size, centre.imag - size, centre.real + size, centre.imag + size], 0
            )
        else:
            draw.polygon(corners, 0)
    return OccupancyMap.from_free(np.array(image), CELL_M)


def add_clutter(random: np.random.Generator, map_: OccupancyMap, boxes: int) -> OccupancyMap:
    """Return the map with boxes of up to 0.7 m on its open floor."""
    image, spots = Image.fromarray(map_.free), np.argwhere(map_.clearance >= 0.7)
    for row, column in random.choice(spots, boxes if len(spots) else 0):
        halves = random.uniform(0.03, 0.35, 2) / map_.resolution
        ImageDraw.Draw(image).polygon(_rectangle(random, complex(column, row), halves), 0)
    occupancy = np.where(np.array(image) == map_.free, map_.occupancy, 100).astype(np.int8)
    return OccupancyMap(occupancy, map_.resolution, map_.origin)


def draw_routes(
    random: np.random.Generator, map_: OccupancyMap, robot: RobotProfile, count: int
) -> list[Array]:
    """Plan routes between random spots of the largest floor, as metres in the grid's frame."""
    from scipy import ndimage  # slow to import

    labels, floors = ndimage.label(map_.clearance >= robot.passable_m)
    if not floors:
        raise ValueError("the robot fits nowhere on the map")
    spots = np.argwhere(labels == 1 + np.bincount(labels.ravel())[1:].argmax())[:, ::-1]
    planner, ends = Planner(map_, robot), (random.choice(spots, (count, 2)) + 0.5) * map_.resolution
    routes = (planner.plan(tuple(start), tuple(goal)) for start, goal in ends)
    return [route for route in routes if route is not None and len(route) > 10]


def _rectangle(
    random: np.random.Generator, centre: complex, halves: Array
) -> list[tuple[float, float]]:
    turn = np.exp(1j * random.uniform(0, math.pi)) if random.random() < 0.4 else 1
    corners = centre + turn * (
        halves[0] * np.array([1, 1, -1, -1]) + halves[1] * np.array([1j, -1j, -1j, 1j])
    )
    return list(zip(corners.real, corners.imag, strict=True))


def _divide(
    random: np.random.Generator,
    free: Array,
    room: Room,
    narrowest: int,
    largest: float,
    doors: list[tuple[Array, slice]],
) -> None:
    """Split a room with a wall or a corridor, again and again. Doors are listed, to be cut last."""
    bottom, top, left, right = room
    if top - bottom < right - left:
        free, (bottom, top, left, right) = free.T, (left, right, bottom, top)
    least, thick = 2 * narrowest, int(random.integers(1, 6))
    corridor = int(narrowest * random.uniform(1.05, 2.5)) + thick if random.random() < 0.5 else 0
    if top - bottom < max(largest, 2 * least + corridor + thick + 1):
        return
    at = int(random.integers(bottom + least, top - least - corridor - thick))
    for row in sorted({at, at + corridor}):
        wall = free[row : row + thick, left:right]
        wall[:] = False
        for _ in range(1 + (right - left) // 90):
            width = min(narrowest + int(random.exponential(5)), right - left)
            start = int(random.integers(right - left - width + 1))
            doors.append((wall, slice(start, start + width)))
    _divide(random, free, (bottom, at, left, right), narrowest, largest, doors)
    _divide(random, free, (at + corridor + thick, top, left, right), narrowest, largest, doors)
