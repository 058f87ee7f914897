"""Remembering what the sensors find and the map lacks, so that routes can go round it."""

import math

import numpy as np

from postman_robot.learning.arrays import Array, Record
from postman_robot.learning.kernel import kernel
from postman_robot.navigation.planner import COMFORT_M, Planner, clearance_at
from postman_robot.sensing.tables import beam_table, require_beams
from postman_robot.site import RobotProfile
from postman_robot.site.geometry import Pose

REACH_M = 1.6  # beyond the body; further off, a cone is too wide to say where its echo came from
SLACK_M = 0.05  # echoes make things look fatter than they are
MOST_MARKS = 4096
SOLID, SUREST, CLEAREST, FELT = 4, 8, -3, 100  # levels of evidence


class Obstacles:
    """Evidence per cell: an unexplained echo adds along its arc, and seeing past a cell takes away.

    Poses are in the grid's frame.
    """

    def __init__(self, planner: Planner, robot: RobotProfile) -> None:
        self._planner, self._beams, self._radius = planner, beam_table(robot), robot.radius_m
        self._evidence = np.zeros((*planner.mapped.shape, 2), np.int8)  # level, and whether listed
        self._marks, self._count = np.zeros((MOST_MARKS, 2), np.int64), 0
        self._stamped = self._marks[:0].copy()
        side = math.ceil((robot.radius_m + COMFORT_M) / planner.cell)
        cells = np.hypot(*np.mgrid[-side : side + 1, -side : side + 1])
        self._stamp = (cells * planner.cell + SLACK_M).astype(np.float32)

    def observe(self, pose: Pose, ranges: Array) -> None:
        """Take in one cycle's readings."""
        require_beams(ranges, self._beams)
        grid = self._planner.mapped, self._planner.cell, self._evidence, self._marks, self._count
        self._count = _observe(*grid, self._beams, ranges, *pose, self._radius + REACH_M)

    def feel(self, x: float, y: float) -> None:
        """Mark a point that stopped the robot, whatever the sensors say of it."""
        row, column = int(y / self._planner.cell), int(x / self._planner.cell)
        if 0 <= row < self._evidence.shape[0] and 0 <= column < self._evidence.shape[1]:
            self._count = _add(
                self._evidence, self._marks, self._count, row, column, 2 * FELT, FELT
            )

    def forget(self) -> None:
        """Go back to the bare map."""
        self._evidence, self._count = np.zeros(self._evidence.shape, np.int8), 0
        self.apply()

    def apply(self) -> bool:
        """Bring the planner's clearance up to date. Return whether that changed anything."""
        marks = self._marks[: self._count]
        if marks.tobytes() == self._stamped.tobytes():
            return False
        _restamp(self._planner.clearance, self._planner.mapped, self._stamp, self._stamped, marks)
        self._stamped = marks.copy()
        return True


@kernel
def _add(
    evidence: Array, marks: Array, count: int, row: int, column: int, amount: int, most: int
) -> int:
    level = max(min(evidence[row, column, 0] + amount, most), evidence[row, column, 0])
    evidence[row, column, 0] = level
    if level >= SOLID and not evidence[row, column, 1] and count < len(marks):
        marks[count, 0], marks[count, 1], evidence[row, column, 1] = row, column, True
        return count + 1
    return count


@kernel
def _observe(
    mapped: Array,
    cell: float,
    evidence: Array,
    marks: Array,
    count: int,
    beams: Array,
    ranges: Array,
    x: float,
    y: float,
    yaw: float,
    reach: float,
) -> int:
    cos, sin = math.cos(yaw), math.sin(yaw)
    for i in range(len(beams)):
        beam = beams[i]
        if not ranges[i] >= beam.min:
            continue
        dx, dy = cos * beam.cos - sin * beam.sin, sin * beam.cos + cos * beam.sin
        distance = ranges[i] + beam.offset
        seen = min(distance - 0.07, beam.offset + beam.max - 0.07, reach)
        _clear_cone(evidence, x / cell, y / cell, dx, dy, beam, seen / cell)
        if distance > reach:
            continue
        steps = int(distance * beam.half_sin / cell + 0.5)
        room = math.inf
        for step in range(-steps - 1, steps + 2):
            px, py = _on_arc(distance, dx, dy, step * cell)
            room = min(room, clearance_at(mapped, cell, x + px, y + py))
        if room > 0.08 + 0.03 * distance:
            for step in range(-steps, steps + 1):
                px, py = _on_arc(distance, dx, dy, step * cell)
                row, column = int((y + py) / cell), int((x + px) / cell)
                count = _add(evidence, marks, count, row, column, 3 if beam.sonar else 2, SUREST)
    kept = 0
    for i in range(count):
        row, column = marks[i, 0], marks[i, 1]
        evidence[row, column, 1] = evidence[row, column, 0] > 0
        if evidence[row, column, 1]:
            marks[kept, 0], marks[kept, 1] = row, column
            kept += 1
    return kept


@kernel
def _on_arc(distance: float, dx: float, dy: float, across: float) -> tuple[float, float]:
    along = math.sqrt(max(distance * distance - across * across, 0.0))
    return along * dx - across * dy, along * dy + across * dx


@kernel
def _clear_cone(
    evidence: Array, x: float, y: float, dx: float, dy: float, beam: Record, length: float
) -> None:
    """Lower the evidence of the cells that a beam has seen past. Lengths are in cells."""
    high, wide, slope = evidence.shape[0], evidence.shape[1], beam.half_sin / beam.half_cos
    for along in range(2, int(length) + 1):
        steps = int(min(along * slope + 0.5, math.sqrt(length * length - along * along)))
        for step in range(-steps, steps + 1):
            row, column = int(y + along * dy + step * dx), int(x + along * dx - step * dy)
            if 0 <= row < high and 0 <= column < wide and evidence[row, column, 0] != FELT:
                evidence[row, column, 0] = max(evidence[row, column, 0] - 3, CLEAREST)


@kernel
def _restamp(clearance: Array, mapped: Array, stamp: Array, old: Array, new: Array) -> None:
    side = len(stamp) // 2
    for k in range(len(old) + len(new)):
        row, column = (
            (old[k, 0], old[k, 1]) if k < len(old) else (new[k - len(old), 0], new[k - len(old), 1])
        )
        first, last = max(column - side, 0), min(column + side + 1, clearance.shape[1])
        for i in range(max(row - side, 0), min(row + side + 1, clearance.shape[0])):
            line, bare = clearance[i, first:last], mapped[i, first:last]
            near = stamp[i - row + side, first - column + side :]
            for j in range(len(line)):
                line[j] = bare[j] if k < len(old) else min(line[j], near[j])
