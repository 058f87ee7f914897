"""Many robots at once, each on an errand in a generated building: the task that trains a pilot.

An errand runs the real fusion and guard. Its route comes from a map that lacks the clutter, and is
followed from a pose that is a little wrong.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from postman_robot.learning.arrays import Array, Record
from postman_robot.learning.kernel import kernel
from postman_robot.learning.streams import normal, uniform
from postman_robot.navigation.guard import safe_speed
from postman_robot.navigation.policy import ACTIONS, BETA, INPUTS, observe, to_velocity
from postman_robot.navigation.route import LOOK_AHEAD_M, follow
from postman_robot.sensing.fusion import ECHO, FAR_M, fuse
from postman_robot.sensing.tables import BEAM, BODY, SECTORS, beam_table, body_record
from postman_robot.sensing.walls import Walls, index_walls
from postman_robot.simulation.body import MOST_PENDING, STATE, move, place, sense
from postman_robot.simulation.buildings import CELL_M, add_clutter, draw_routes, generate_building
from postman_robot.simulation.people import PERSON, walk
from postman_robot.site import OccupancyMap, RobotProfile

RUNNING, ARRIVED, CONTACT, STUCK = range(4)
GOAL_M, STUCK_S, SHY_M = 0.1, 6.0, 0.2
PERSON_CHANCE = 0.25

_ROUTE = np.dtype([(name, "i8") for name in ("first", "last", "robot")])


class Campus(NamedTuple):
    """Buildings side by side on one grid, the routes through them, and the robot of each."""

    walls: Walls
    paths: Array
    routes: Array
    bodies: Array
    beams: Array  # [robot, beam], of which the first `beam_counts[robot]` are real
    beam_counts: Array


def build_campus(robots: Sequence[RobotProfile], seed: int, routes_each: int = 24) -> Campus:
    """Generate one building for each of `robots`."""
    random = np.random.default_rng([seed, 2])
    worlds, paths, routes, points, bottom = [], [], [], 0, 0.0
    beams = np.zeros((len(robots), max(robot.beams for robot in robots)), BEAM)
    side_m = max(12.0, 20 * max(robot.passable_m for robot in robots))
    for number, robot in enumerate(robots):
        map_ = generate_building(random, robot.passable_m, side_m)
        world = add_clutter(random, map_, int(random.integers(7)))
        for path in draw_routes(random, map_, robot, routes_each):
            columns, rows = (path / CELL_M).astype(int).T
            roomy = world.clearance[rows, columns] >= robot.passable_m - 0.03
            if roomy[0] and roomy[-1]:
                routes.append((points, points + len(path) - 1, number))
                paths.append(path + np.array([0, bottom]))
                points += len(path)
        beams[number, : robot.beams] = beam_table(robot)
        worlds.append(world.free)
        bottom += len(world.free) * CELL_M
    walls = index_walls(OccupancyMap.from_free(np.vstack(worlds), CELL_M))
    bodies = np.concatenate([body_record(robot) for robot in robots])
    counts = np.array([robot.beams for robot in robots])
    return Campus(walls, np.vstack(paths), np.array(routes, _ROUTE), bodies, beams, counts)


def new_errands(campus: Campus, count: int, seed: int) -> Array:
    """Return `count` errands, each a record with all its state. `restart` must begin each."""
    beams = campus.beams.shape[1]
    fields = [
        *[
            (name, "f8")
            for name in ("off_x", "off_y", "off_yaw", "left", "best", "idle", "asked_w")
        ],
        *[(name, "i8") for name in ("robot", "first", "last", "index", "crowd")],
        ("stream", "u8", (1,)),
        ("state", STATE),
        ("body", BODY),
        ("people", PERSON, (1,)),
        ("pending", "f8", (MOST_PENDING, 2)),
        ("ranges", "f8", (beams,)),
        ("gaps", "f8", (beams,)),
        ("echoes", ECHO, (beams,)),
        ("distances", "f8", (SECTORS,)),
        ("points", "f8", (len(LOOK_AHEAD_M), 2)),
        ("action", "f4", (ACTIONS,)),
        ("inputs", "f4", (INPUTS,)),
    ]
    errands = np.zeros(count, np.dtype(fields, align=True))
    errands["stream"][:, 0] = np.random.SeedSequence([seed, 3]).generate_state(count, np.uint64)
    return errands


@kernel
def restart(campus: Campus, errand: Record) -> None:
    """Begin a new errand, at rest in any heading, with up to a cycle of extra delay."""
    stream, body, paths = errand.stream, errand.body, campus.paths
    route = campus.routes[int(uniform(stream) * len(campus.routes))]
    errand.robot, errand.first, errand.last, errand.index = route.robot, route.first, route.last, 0
    errand.body = campus.bodies[route.robot]
    body.delay += body.period * (uniform(stream) < 0.35)
    x, y = paths[route.first, 0], paths[route.first, 1]
    place(errand.state, errand.pending, body, x, y, math.tau * uniform(stream), stream)
    errand.off_x, errand.off_y = 0.025 * normal(stream), 0.025 * normal(stream)
    errand.off_yaw = 0.015 * normal(stream)
    person = errand.people[0]
    person.first, person.last, person.target, person.step = route.first, route.last, route.last, -1
    person.x, person.y = paths[route.last, 0], paths[route.last, 1]
    person.speed, person.waited = 0.3 + uniform(stream), 0.0
    errand.crowd = (
        uniform(stream) < PERSON_CHANCE and math.hypot(person.x - x, person.y - y) > 1 + body.radius
    )
    for i in range(len(errand.gaps)):
        errand.gaps[i] = FAR_M
    errand.action[0] = errand.action[1] = errand.idle = errand.asked_w = 0.0
    _look(campus, errand)
    errand.best = errand.left


@kernel
def advance(campus: Campus, errand: Record) -> tuple[float, int]:
    """Take `errand.action` for one cycle. Return the reward and how the errand stands.

    The reward is minus the seconds lost against top speed along the route, less small charges for
    passing close to things and for asking more than the guard allows.
    """
    state, body, people = errand.state, errand.body, errand.people[: errand.crowd]
    beams = campus.beams[errand.robot, : campus.beam_counts[errand.robot]]
    wanted, w = to_velocity(body, errand.action)
    swerve = (w - errand.asked_w) / body.turn_rate
    errand.asked_w = w
    way = math.copysign(1.0, wanted)
    v = way * min(
        abs(wanted),
        safe_speed(campus.bodies[errand.robot], beams, errand.gaps, way, state.v, state.w, w, 0.0),
    )
    walk(people, campus.paths, campus.walls, state, body.radius, body.period)
    before = errand.left
    move(state, errand.pending, body, campus.walls, people, v, w, errand.stream)
    remaining = _look(campus, errand)
    closeness = max(0.0, 1 - (state.room - body.radius) / SHY_M)
    charges = (
        1
        + 0.8 * closeness**2
        + 0.3 * abs(wanted - v) / body.speed
        + 0.2 * body.turn_rate * swerve**2
    )
    reward = before - errand.left - body.period * charges
    errand.idle += body.period
    if errand.left < errand.best - 0.3:
        errand.best, errand.idle = errand.left, 0.0
    if state.touching:
        return reward - 8.0, CONTACT
    if remaining < GOAL_M:
        return reward, ARRIVED
    return reward, STUCK if errand.idle > STUCK_S else RUNNING


@kernel
def _look(campus: Campus, errand: Record) -> float:
    """Sense, and update the inputs and the seconds `left`. Return the metres left."""
    state, body, points = errand.state, errand.body, errand.points
    beams = campus.beams[errand.robot, : campus.beam_counts[errand.robot]]
    sense(state, beams, campus.walls, errand.people[: errand.crowd], errand.stream, errand.ranges)
    moved, turned = state.v * body.period, state.w * body.period
    fuse(
        beams,
        body.radius,
        errand.ranges,
        moved,
        turned,
        body.period,
        errand.echoes,
        errand.gaps,
        errand.distances,
    )
    x, y, yaw = state.x + errand.off_x, state.y + errand.off_y, state.yaw + errand.off_yaw
    yaw += 0.01 * normal(errand.stream)
    route = campus.paths[errand.first : errand.last + 1]
    errand.index, remaining = follow(route, errand.index, x, y, yaw, points)
    observe(
        body,
        BETA,
        errand.distances,
        points,
        remaining,
        state.v,
        state.w,
        errand.action,
        errand.inputs,
    )
    bearing = abs(math.atan2(points[1, 1], points[1, 0]))
    errand.left = remaining / body.speed + 0.6 * max(bearing - 0.6, 0.0) / body.turn_rate
    return remaining
