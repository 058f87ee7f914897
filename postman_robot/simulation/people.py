"""People: discs that walk up and down their own routes, and give way to the robot."""

import math

from postman_robot.learning.arrays import Array, Record
from postman_robot.learning.kernel import kernel
from postman_robot.sensing.tables import record_type
from postman_robot.sensing.walls import Walls, nearest

RADIUS_M = 0.2
COURTESY_M, NOTICE_M = 0.15, 1.0  # gaps to the robot: the least they leave, and where they veer
PATIENCE_S = 2.0

# A person heads for point `target` of the paths, within `first`..`last`, counting by `step`.
PERSON = record_type("x y speed waited", "first last target step")


@kernel
def walk(
    people: Array, paths: Array, walls: Walls, robot: Record, radius: float, period: float
) -> None:
    """Move everybody for one period. Whoever is held up for long turns back."""
    for person in people:
        dx, dy = paths[person.target, 0] - person.x, paths[person.target, 1] - person.y
        length = math.sqrt(dx * dx + dy * dy) + 1e-9
        person.waited += period
        taken = _from_robot(person.x + dx, person.y + dy, robot, radius)[2] < NOTICE_M / 2
        if length < (2.0 if taken else 0.6):
            if not person.first <= person.target + person.step <= person.last:
                person.step = -person.step
            person.target += person.step
            person.waited = 0.0
        elif person.waited > PATIENCE_S:
            person.step, person.waited = -person.step, 0.0
            person.target = min(max(person.target + 12 * person.step, person.first), person.last)
        dx, dy = dx / length, dy / length
        away_x, away_y, gap = _from_robot(person.x, person.y, robot, radius)
        if gap < NOTICE_M:
            push = 1.5 * (1 - gap / NOTICE_M)
            side = math.copysign(push, away_x * dy - away_y * dx)
            dx, dy = dx + push * away_x - side * away_y, dy + push * away_y + side * away_x
        stride = person.speed * period / max(1.0, math.sqrt(dx * dx + dy * dy))
        x, y = person.x + stride * dx, person.y + stride * dy
        wall_x, wall_y = nearest(walls, x, y, RADIUS_M)
        room = math.sqrt(wall_x * wall_x + wall_y * wall_y)
        if room > 0.02:
            x, y = x - wall_x * (RADIUS_M / room - 1), y - wall_y * (RADIUS_M / room - 1)
            if _from_robot(x, y, robot, radius)[2] >= min(gap, COURTESY_M):
                person.x, person.y = x, y


@kernel
def _from_robot(x: float, y: float, robot: Record, radius: float) -> tuple[float, float, float]:
    """Return the direction from, and gap to, the floor that the robot covers in the next second."""
    x, y = x - robot.x, y - robot.y
    along = min(max(x * robot.cos + y * robot.sin, min(robot.v, 0.0)), max(robot.v, 0.0))
    x, y = x - along * robot.cos, y - along * robot.sin
    length = math.sqrt(x * x + y * y) + 1e-9
    return x / length, y / length, length - radius - RADIUS_M


@kernel
def person_in_cone(x: float, y: float, dx: float, dy: float, beam: Record) -> float:
    """Return metres to a person at (x, y) within the beam's cone about (dx, dy), or infinity."""
    along, across = x * dx + y * dy, abs(y * dx - x * dy)
    outside = across * beam.half_cos - along * beam.half_sin
    if outside >= RADIUS_M or along <= 0:
        return math.inf
    if outside <= 0:
        return math.sqrt(x * x + y * y) - RADIUS_M
    return along * beam.half_cos + across * beam.half_sin - math.sqrt(RADIUS_M**2 - outside**2)
