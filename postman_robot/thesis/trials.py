"""Trials of the thesis's navigation skill in the simulator, one turn and step at a time."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from postman_robot.learning.arrays import Array
from postman_robot.learning.specification import ALL_ERRANDS, Criterion, hamiltonian, reinforcement
from postman_robot.learning.streams import new_stream, uniform
from postman_robot.learning.value_learner import (
    NONE,
    Learner,
    Settings,
    evaluate,
    explore,
    finish,
    learn,
    remember,
)
from postman_robot.navigation import thesis_skill as skill
from postman_robot.navigation.guard import MARGIN_M
from postman_robot.sensing.fusion import ECHO, FAR_M, fuse
from postman_robot.sensing.pose import relative
from postman_robot.sensing.tables import SECTORS, beam_table, body_record
from postman_robot.sensing.walls import Walls, index_walls, nearest
from postman_robot.simulation.body import MOST_PENDING, STATE, place, sense
from postman_robot.simulation.people import PERSON
from postman_robot.site import OccupancyMap, RobotProfile
from postman_robot.site.geometry import Pose

_PIECES = 5  # of a step, each checked for room
_LARGEST_FALL = 0.5  # in F; a turn toward the goal gives 0.39
X, Y, PENALTY = range(3)
ACT_ONLY = -1


class Arena(NamedTuple):
    """A robot in a building, with the simulator's and the fusion's working arrays."""

    walls: Walls
    body: Array
    beams: Array
    state: Array
    pending: Array
    people: Array
    echoes: Array
    ranges: Array
    gaps: Array
    stream: Array
    criterion: Criterion


def new_arena(building: OccupancyMap, robot: RobotProfile, seed: list[int]) -> Arena:
    """Positions in an arena are metres from the map's lower left corner."""
    return Arena(
        index_walls(building),
        body_record(robot),
        beam_table(robot),
        np.zeros(1, STATE),
        np.zeros((MOST_PENDING, 2)),
        np.zeros(0, PERSON),
        np.zeros(robot.beams, ECHO),
        np.zeros(robot.beams),
        np.zeros(robot.beams),
        new_stream(seed),
        skill.specification().criterion(skill.QUANTITIES),
    )


@njit(cache=True)
def _look(arena: Arena, pose: Pose, distances: Array) -> None:
    """Stand at `pose`, fire every sensor once, and fuse the readings."""
    state, body = arena.state[0], arena.body[0]
    place(state, arena.pending, body, pose[0], pose[1], pose[2], arena.stream)
    sense(state, arena.beams, arena.walls, arena.people, arena.stream, arena.ranges)
    arena.gaps.fill(FAR_M)
    fuse(arena.beams, body.radius, arena.ranges, 0.0, 0.0, 0.0, arena.echoes, arena.gaps, distances)


@njit(cache=True)
def _take(arena: Arena, pose: Pose, action: int) -> tuple[Pose, bool]:
    """Turn and step. Where the guard would stop the robot, turn away, and say so."""
    x, y, yaw = pose[0], pose[1], pose[2] + skill.TURNS_RAD[action]
    dx, dy = math.cos(yaw) * skill.STEP_M / _PIECES, math.sin(yaw) * skill.STEP_M / _PIECES
    needed = arena.body[0].radius + MARGIN_M
    for _ in range(_PIECES):
        near_x, near_y = nearest(arena.walls, x + dx, y + dy, 2 * needed)
        if math.hypot(near_x, near_y) < needed and near_x * dx + near_y * dy > 0:
            return (x, y, yaw + skill.turn_away(uniform(arena.stream))), True
        x, y = x + dx, y + dy
    return (x, y, yaw), False


@njit(cache=True, nogil=True)
def run_trial(
    arena: Arena,
    learner: Learner,
    settings: Settings,
    learned_steps: int,
    start: Pose,
    goal: tuple[float, float],
    track: Array,
) -> int:
    """Drive until the goal, or until `track` is full. Returns the steps taken.

    `track` gets a row of X, Y and the zone's PENALTY for each place stood in. The learner has had
    `learned_steps` before; with `ACT_ONLY` it learns nothing.
    """
    quantities, inputs = np.empty(SECTORS + 1), np.empty(skill.INPUTS)
    pose, before = start, 0.0
    for step in range(len(track)):
        _look(arena, pose, quantities[:SECTORS])
        ahead, left, _ = relative(pose, (goal[0], goal[1], 0.0))
        bearing = math.atan2(left, ahead)
        quantities[SECTORS] = abs(bearing)
        level = hamiltonian(arena.criterion, quantities, ALL_ERRANDS)
        reward, before = reinforcement(before, level, _LARGEST_FALL), level
        track[step, X], track[step, Y], track[step, PENALTY] = (
            pose[0],
            pose[1],
            level - abs(bearing),
        )

        skill.encode(quantities[:SECTORS], bearing, inputs)
        values = evaluate(learner, inputs, NONE)
        arrived = math.hypot(ahead, left) <= skill.GOAL_M
        if arrived or step == len(track) - 1:
            # The goal is worth the most that a network can say.
            finish(learner, settings, reward, 1.0 if arrived else values.max())
            break
        if learned_steps == ACT_ONLY:
            action = skill.choose(values, uniform(arena.stream))
            remember(learner)
        else:
            action = explore(values, settings, learned_steps + step, uniform(arena.stream))
            learn(learner, settings, reward, inputs, action)
        pose, blocked = _take(arena, pose, action)
        if blocked:
            # Worth the least. Standing against a wall leaves F as it is, and would cost nothing.
            finish(learner, settings, 0.0, 0.0)
    return step
