"""The kernels of a simulated robot: motion, contact, odometry and range sensors.

Positions are metres in the grid's frame. A cone spreads from the robot's centre, so that it is
already as wide as its share of the ring where it starts, and nothing hides between two cones.
"""

import math

from postman_robot.learning.arrays import Array, Record
from postman_robot.learning.kernel import kernel
from postman_robot.learning.streams import normal, uniform
from postman_robot.sensing.tables import record_type
from postman_robot.sensing.walls import Walls, cone, nearest
from postman_robot.simulation.people import RADIUS_M, person_in_cone

TOUCH_M = 0.005  # the travel of a bumper
NEAR_M = 0.45  # how far beyond the body `room` looks
MOST_PENDING = 32  # commands on their way to the wheels

# `room` is the distance from the centre to the nearest thing, which lies along (near_x, near_y).
STATE = record_type(
    "x y yaw cos sin v w odom_x odom_y odom_yaw scale bias room near_x near_y",
    "cycle touching contacts",
)


@kernel
def place(
    state: Record, pending: Array, body: Record, x: float, y: float, yaw: float, stream: Array
) -> None:
    """Put the robot down at rest, and draw this run's odometry faults."""
    state.x, state.y, state.yaw, state.cos, state.sin = x, y, yaw, math.cos(yaw), math.sin(yaw)
    state.v = state.w = state.odom_x = state.odom_y = state.odom_yaw = state.room = 0.0
    state.cycle = state.touching = state.contacts = 0
    state.scale = 1 + body.scale_error * (2 * uniform(stream) - 1)
    state.bias = body.heading_bias * (2 * uniform(stream) - 1)
    for i in range(MOST_PENDING):
        pending[i, 0] = pending[i, 1] = 0.0


@kernel
def clip(value: float, limit: float) -> float:
    """Bring `value` within plus or minus `limit`."""
    return min(max(value, -limit), limit)


@kernel
def move(
    state: Record,
    pending: Array,
    body: Record,
    walls: Walls,
    people: Array,
    v: float,
    w: float,
    stream: Array,
) -> None:
    """Advance one period under the command (v, w), which reaches the wheels after the delay."""
    period, now = body.period, state.cycle % MOST_PENDING
    due = (state.cycle + int(body.delay / period + 0.5)) % MOST_PENDING
    pending[due, 0], pending[due, 1] = clip(v, body.speed), clip(w, body.turn_rate)
    dv = clip(pending[now, 0] - state.v, body.acceleration * period)
    dw = clip(pending[now, 1] - state.w, body.turn_acceleration * period)
    advance, turn = (state.v + dv / 2) * period, (state.w + dw / 2) * period
    state.v, state.w, state.cycle = state.v + dv, state.w + dw, state.cycle + 1
    cos, sin = math.cos(state.yaw + turn / 2), math.sin(state.yaw + turn / 2)
    advance = _slide(state, body.radius, walls, people, cos, sin, advance)
    state.yaw += turn
    state.cos, state.sin = math.cos(state.yaw), math.sin(state.yaw)
    touching = state.room <= body.radius + TOUCH_M
    state.contacts += touching and not state.touching
    state.touching = touching

    root = math.sqrt(abs(advance))
    turn += state.bias * abs(advance) + (0.002 * root + 0.003 * math.sqrt(abs(turn))) * normal(
        stream
    )
    advance = advance * state.scale + 0.003 * root * normal(stream)
    state.odom_x += advance * math.cos(state.odom_yaw + turn / 2)
    state.odom_y += advance * math.sin(state.odom_yaw + turn / 2)
    state.odom_yaw += turn


@kernel
def _slide(
    state: Record,
    radius: float,
    walls: Walls,
    people: Array,
    cos: float,
    sin: float,
    advance: float,
) -> float:
    """Go `advance` metres along (cos, sin), or as far as the body can. Return how far it went."""
    x, y, reach = state.x, state.y, radius + NEAR_M
    near_x, near_y, room = _nearest_thing(
        walls, people, x + advance * cos, y + advance * sin, reach
    )
    if room < radius + abs(advance):
        pieces, whole, advance = int(abs(advance) / (0.8 * TOUCH_M)) + 1, advance, 0.0
        near_x, near_y, room = _nearest_thing(walls, people, x, y, reach)
        for piece in range(1, pieces + 1):
            trial = whole * piece / pieces
            found = _nearest_thing(walls, people, x + trial * cos, y + trial * sin, reach)
            if found[2] < radius and found[2] <= room:
                state.v = 0.0
                break
            advance, (near_x, near_y, room) = trial, found
    state.x, state.y = x + advance * cos, y + advance * sin
    state.near_x, state.near_y, state.room = near_x, near_y, room
    return advance


@kernel
def _nearest_thing(
    walls: Walls, people: Array, x: float, y: float, limit: float
) -> tuple[float, float, float]:
    near_x, near_y = nearest(walls, x, y, limit)
    room = math.sqrt(near_x * near_x + near_y * near_y)
    for person in people:
        dx, dy = person.x - x, person.y - y
        distance = math.sqrt(dx * dx + dy * dy) - RADIUS_M
        if distance < room:
            near_x, near_y, room = dx, dy, distance
    return near_x, near_y, room


@kernel
def sense(
    state: Record, beams: Array, walls: Walls, people: Array, stream: Array, ranges: Array
) -> None:
    """Fill `ranges` from the beams whose turn it is. All of them fire in cycle 0."""
    every, phase = 1, 0
    for i in range(len(beams)):
        beam = beams[i]
        if beam.every != every:
            every, phase = beam.every, state.cycle % beam.every
        reach = beam.offset + beam.max
        if phase != beam.phase and state.cycle > 0:
            ranges[i] = math.nan
            continue
        distance = reach
        if state.room < reach:
            dx, dy = (
                state.cos * beam.cos - state.sin * beam.sin,
                state.sin * beam.cos + state.cos * beam.sin,
            )
            distance = cone(walls, state.x, state.y, dx, dy, beam.half_cos, beam.half_sin, reach)
            for person in people:
                distance = min(
                    distance, person_in_cone(person.x - state.x, person.y - state.y, dx, dy, beam)
                )
        ranges[i] = reading(beam, distance - beam.offset if distance < reach else math.inf, stream)


@kernel
def reading(beam: Record, true: float, stream: Array) -> float:
    """Return what a beam reports of a `true` range, with its faults, noise, limits and levels."""
    if beam.fault_rate > 0 and uniform(stream) < beam.fault_rate:
        lost = uniform(stream) < 0.5
        true = math.inf if lost else beam.min + uniform(stream) * (beam.max - beam.min)
    if true == math.inf:
        return true
    sigma = beam.noise + beam.noise_fraction * true
    value = max(true + sigma * normal(stream) if sigma > 0 else true, 0.0)
    if value < beam.min:
        return -math.inf
    if value >= beam.max:
        return math.inf
    if beam.level > 0:
        return beam.min + (int((value - beam.min) / beam.level) + 0.5) * beam.level
    return value
