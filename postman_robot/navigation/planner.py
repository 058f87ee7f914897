"""Routes on the map that keep clear of walls and of sensed obstacles: A*, then an elastic band.

Positions are metres in the grid's frame.
"""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from postman_robot.learning.arrays import Array, Record
from postman_robot.learning.kernel import kernel
from postman_robot.navigation.route import SPACING_M, respace
from postman_robot.sensing.tables import record_type
from postman_robot.site import OccupancyMap, RobotProfile
from postman_robot.site.geometry import Point

COMFORT_M = 0.4  # a gap to the walls beyond which floor costs no more than its length
ESCAPE_M = 0.35  # round the start and the goal, tighter floor than usual may be crossed
SEARCHING, FOUND, NO_WAY = range(3)

_MOVES = np.array([(a, b) for a in range(-2, 3) for b in range(-2, 3) if math.gcd(a, b) == 1])
_NODE = np.dtype([("cost", "f4"), ("rate", "f4"), ("search", "i4"), ("parent", "i4")], align=True)
_ENTRY = np.dtype([("key", "f4"), ("node", "i4")], align=True)
_SEARCH = record_type("cell radius passable bound", "stride wide number queued start goal")


@lru_cache(maxsize=1)
def clearance_grid(map_: OccupancyMap) -> tuple[Array, float]:
    """Return the map's clearance on cells of about 5 cm, and their size."""
    split, skip = math.ceil(map_.resolution / 0.07), max(1, int(0.0501 / map_.resolution))
    if split > 1:
        map_ = OccupancyMap.from_free(
            map_.free.repeat(split, 0).repeat(split, 1), map_.resolution / split
        )
    clearance = map_.clearance[skip // 2 :: skip, skip // 2 :: skip]
    return np.ascontiguousarray(clearance), map_.resolution * skip


class Planner:
    """A search that can be spread over control cycles. Lower `clearance` to add obstacles."""

    def __init__(self, map_: OccupancyMap, robot: RobotProfile) -> None:
        self.mapped, self.cell = clearance_grid(map_)
        self.clearance = self.mapped.copy()
        self._radius, self._passable = robot.radius_m, robot.passable_m - 0.01
        self._stride = max(1, round(min(0.1, 0.6 * robot.radius_m) / self.cell))
        self._high, self._wide = (side // self._stride for side in self.mapped.shape)
        self._nodes = np.zeros(self._high * self._wide, _NODE)
        self._heap = np.empty(8 * len(self._nodes) + 1, _ENTRY)
        self._search = np.zeros(1, _SEARCH)
        self._searches = 0

    def begin(self, start: Point, goal: Point, bound: float = math.inf) -> None:
        """Start a search for a route that costs less than `bound` metres of open floor."""
        self._ends, self._searches = (start, goal), self._searches + 1
        first, last = self._node(start), self._node(goal)
        sizes = self.cell, self._radius, self._passable, bound, self._stride, self._wide
        self._search[0] = (*sizes, self._searches, 1, first, last)
        self._nodes[first], self._heap[0] = (0, 1, self._searches, first), (0, first)

    def advance(self, budget: int) -> int:
        """Look at up to `budget` more places. Return SEARCHING, FOUND or NO_WAY."""
        return _expand(self._search[0], self._nodes, self._heap, self.clearance, _MOVES, budget)

    def route(self) -> Array:
        """Return the route that was found, as points SPACING_M apart."""
        parents, nodes = self._nodes["parent"], [self._node(self._ends[1])]
        while (parent := parents.item(nodes[-1])) != nodes[-1]:
            nodes.append(parent)
        rows, columns = np.divmod(np.array(nodes[-2:0:-1], int), self._wide)
        centres = (np.column_stack([columns, rows]) + 0.5) * self._stride * self.cell
        points = respace(np.vstack([self._ends[0], centres, self._ends[1]]))
        _relax(points, self.clearance, self.cell, self._radius)
        return respace(points)

    def plan(self, start: Point, goal: Point, bound: float = math.inf) -> Array | None:
        """Search to the end in one go."""
        self.begin(start, goal, bound)
        return self.route() if self.advance(len(self._heap)) == FOUND else None

    def plan_all(self, start: Point, goals: Iterable[Point]) -> Iterator[Array | None]:
        """Search the whole floor once, for the routes to many goals where the robot has room."""
        self.begin(start, start)
        self._search["goal"] = -1  # never found
        self.advance(len(self._heap))
        for goal in goals:
            node, self._ends = self._nodes[self._node(goal)], (start, goal)
            reached = node["search"] == self._searches and node["cost"] < math.inf
            yield self.route() if reached else None

    def cost(self, points: Array) -> float:
        """Return what a route costs now, in metres of open floor; infinity if it is too tight."""
        return _cost(points, self.clearance, self.cell, self._radius)

    def _node(self, point: Point) -> int:
        column, row = (int(value / self.cell) // self._stride for value in point)
        return min(max(row, 0), self._high - 1) * self._wide + min(max(column, 0), self._wide - 1)


@kernel
def clearance_at(clearance: Array, cell: float, x: float, y: float) -> float:
    """Interpolate the clearance, which is 0 off the map."""
    x, y = x / cell - 0.5, y / cell - 0.5
    if not (0 <= x < clearance.shape[1] - 1 and 0 <= y < clearance.shape[0] - 1):
        return 0.0
    column, row = int(x), int(y)
    x, y = x - column, y - row
    below = (1 - x) * clearance[row, column] + x * clearance[row, column + 1]
    return (1 - y) * below + y * (
        (1 - x) * clearance[row + 1, column] + x * clearance[row + 1, column + 1]
    )


@kernel
def _rate(gap: float) -> float:
    """Return the cost of a metre driven with `gap` between the body and the nearest obstacle."""
    tight = max(0.0, 1 - gap / COMFORT_M)
    return 1 + 2 * tight * tight + 30 * max(0.0, 0.15 - gap)


@kernel
def _cost(points: Array, clearance: Array, cell: float, radius: float) -> float:
    total = 0.0
    for point in points:
        gap = clearance_at(clearance, cell, point[0], point[1]) - radius
        total += SPACING_M * _rate(gap) if gap > 0.06 else math.inf
    return total


@kernel
def _node_rate(search: Record, clearance: Array, row: int, column: int) -> float:
    """Judge a node by its best cell, so that the coarse grid closes no door."""
    best, stride = 0.0, search.stride
    for i in range(row * stride, (row + 1) * stride):
        for j in range(column * stride, (column + 1) * stride):
            best = max(best, clearance[i, j])
    if best >= search.passable:
        return _rate(best - search.radius)
    for end in (search.start, search.goal):
        nodes = (row - end // search.wide) ** 2 + (column - end % search.wide) ** 2
        if best > 0.7 * search.radius and nodes * (stride * search.cell) ** 2 < ESCAPE_M**2:
            return _rate(best - search.radius)
    return math.inf


@kernel
def _expand(
    search: Record, nodes: Array, heap: Array, clearance: Array, moves: Array, budget: int
) -> int:
    wide, high, side = search.wide, len(nodes) // search.wide, search.stride * search.cell
    goal_row, goal_column = divmod(search.goal, wide)
    for _ in range(budget):
        if search.queued == 0:
            return NO_WAY
        index = heap[0].node
        if index == search.goal:
            return FOUND
        search.queued -= 1
        _sift_down(heap, search.queued)
        cost, rate = nodes[index].cost, nodes[index].rate
        if rate == math.inf:
            continue
        nodes[index].rate = math.inf  # closed
        from_row, from_column = divmod(index, wide)
        for k in range(len(moves)):
            row, column = from_row + moves[k, 0], from_column + moves[k, 1]
            if not (0 <= row < high and 0 <= column < wide):
                continue
            node = nodes[row * wide + column]
            if node.search != search.number:
                node.search, node.cost = search.number, math.inf
                node.rate = _node_rate(search, clearance, row, column)
            total = (
                cost
                + side * math.sqrt(moves[k, 0] ** 2 + moves[k, 1] ** 2) * (rate + node.rate) / 2
            )
            if total < node.cost - 1e-4:
                node.cost, node.parent = total, index
                key = total + side * math.sqrt((row - goal_row) ** 2 + (column - goal_column) ** 2)
                if key < search.bound:
                    _sift_up(heap, search.queued, key, row * wide + column)
                    search.queued += 1
    return SEARCHING


@kernel
def _sift_up(heap: Array, slot: int, key: float, node: int) -> None:
    while slot > 0 and heap[(slot - 1) >> 1].key > key:
        parent = (slot - 1) >> 1
        heap[slot].key, heap[slot].node = heap[parent].key, heap[parent].node
        slot = parent
    heap[slot].key, heap[slot].node = key, node


@kernel
def _sift_down(heap: Array, size: int) -> None:
    """Fill the hole at the top with the entry just past the end."""
    key, node, slot = heap[size].key, heap[size].node, 0
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        child += heap[child + 1].key < heap[child].key
        if heap[child].key >= key:
            break
        heap[slot].key, heap[slot].node = heap[child].key, heap[child].node
        slot = child
    heap[slot].key, heap[slot].node = key, node


@kernel
def _relax(points: Array, clearance: Array, cell: float, radius: float) -> None:
    """Pull the route taut while the walls push it away, which descends the search's own cost."""
    for _ in range(40):
        for i in range(1, len(points) - 1):
            x, y = points[i, 0], points[i, 1]
            dx, dy = points[i + 1, 0] - points[i - 1, 0], points[i + 1, 1] - points[i - 1, 1]
            push = 0.0
            if clearance_at(clearance, cell, x, y) < radius + COMFORT_M:
                scale = 1 / math.sqrt(dx * dx + dy * dy + 1e-12)
                dx, dy = dx * scale, dy * scale
                left = _rate(clearance_at(clearance, cell, x - cell * dy, y + cell * dx) - radius)
                right = _rate(clearance_at(clearance, cell, x + cell * dy, y - cell * dx) - radius)
                push = 0.25 * SPACING_M**2 * (right - left) / (cell * (right + left))
            points[i, 0] = 0.5 * x + 0.25 * (points[i - 1, 0] + points[i + 1, 0]) - push * dy
            points[i, 1] = 0.5 * y + 0.25 * (points[i - 1, 1] + points[i + 1, 1]) + push * dx
