"""Agents for the tile world: basic behaviours learned alone, and their mixes in a larger scene."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from postman_robot.learning.actor_critic import Tables, blank_tables, improve
from postman_robot.learning.arrays import Floats, Ints
from postman_robot.learning.exploration import boltzmann, draw
from postman_robot.learning.leading import follow
from postman_robot.learning.temporal_difference import td_error
from postman_robot.learning.weighing import BasicBehaviour, mix, mix_gradient, split_scene
from postman_robot.simulation.tile_world import (
    ACTIONS,
    FALL,
    MOVES,
    OPPOSITES,
    PERCEPTS,
    move,
    percept,
    scatter,
)

_RUN_STEPS = 200
_Q_TEMPERATURE, _Q_RATE, _Q_DISCOUNT = 0.05, 0.1, 0.9


class Lesson(NamedTuple):
    """A small world to practise in, and what is rewarded there."""

    tiles: int
    holes: int
    discount: float = 0.95
    least_reward: float = FALL
    over_holes: bool = False
    until_parted: bool = False


PUSH = Lesson(tiles=1, holes=1, least_reward=0.0)
# The paper's pushing leaves all care for holes to the other behaviour: it may walk over them.
HEEDLESS_PUSH = PUSH._replace(over_holes=True)
AVOID = Lesson(tiles=0, holes=1, discount=0.0)
# Earns 1 for parting two tiles that touch. Its worth therefore says how likely it is that they do.
PART = Lesson(tiles=2, holes=0, until_parted=True)


class Scene(NamedTuple):
    """A scene split into configurations, with the behaviours' tables stacked in one."""

    tiles: int
    objects: int
    behaviours: Ints
    members: Ints
    first_rows: Ints
    policies: Floats
    values: Floats


def _kinds(tiles: int, holes: int) -> tuple[str, ...]:
    return ("tile",) * tiles + ("hole",) * holes


def learn_behaviour(lesson: Lesson, steps: int, rng: np.random.Generator) -> BasicBehaviour:
    """Learn from scratch, among the lesson's objects alone."""
    tables = blank_tables(PERCEPTS ** (lesson.tiles + lesson.holes), ACTIONS)
    _practise(tables, lesson, steps, rng)
    return BasicBehaviour(_kinds(lesson.tiles, lesson.holes), tables.policy, tables.values)


@njit(cache=True, inline="always")
def _see_all(cells: Ints) -> int:
    seen = 0
    for item in range(len(cells) - 1):
        seen = seen * PERCEPTS + percept(cells, item)
    return seen


@njit(cache=True, inline="always")
def _tiles_touch(cells: Ints) -> bool:
    return bool(abs(cells[1, 0] - cells[2, 0]) + abs(cells[1, 1] - cells[2, 1]) == 1)


@njit(cache=True, nogil=True)
def _practise(tables: Tables, lesson: Lesson, steps: int, rng: np.random.Generator) -> None:
    objects, policy = lesson.tiles + lesson.holes, tables.policy
    percepts = np.empty(_RUN_STEPS + 1, dtype=np.int64)
    actions = np.empty(_RUN_STEPS, dtype=np.int64)
    rewards = np.empty(_RUN_STEPS)
    done = 0
    while done < steps:
        cells = scatter(objects, rng)
        touching = lesson.until_parted and _tiles_touch(cells)
        for step in range(_RUN_STEPS + 1):
            percepts[step] = seen = _see_all(cells)
            if step == _RUN_STEPS:
                break
            actions[step] = draw(policy[seen], rng.random())
            reward = move(cells, lesson.tiles, actions[step], rng)
            rewards[step] = max(reward, lesson.least_reward)
            if lesson.over_holes and reward == FALL:
                cells[0, 0] += MOVES[actions[step]][0]
                cells[0, 1] += MOVES[actions[step]][1]
            if lesson.until_parted and not (touching and _tiles_touch(cells)):
                rewards[step] = touching
                break
        end = step + 1
        pace = 1 - done / steps
        improve(tables, percepts[:end], actions[:end], rewards[:end], lesson.discount, pace)
        done += end


def learn_by_q(tiles: int, holes: int, steps: int, rng: np.random.Generator) -> BasicBehaviour:
    """Learn the whole scene from scratch by Boltzmann Q-learning."""
    policy, values, _ = blank_tables(PERCEPTS ** (tiles + holes), ACTIONS)
    _practise_q(policy, values, tiles, holes, steps, rng)
    return BasicBehaviour(_kinds(tiles, holes), policy, values)


@njit(cache=True, nogil=True)
def _practise_q(
    policy: Floats, values: Floats, tiles: int, holes: int, steps: int, rng: np.random.Generator
) -> None:
    cells = scatter(tiles + holes, rng)
    for step in range(steps):
        seen = _see_all(cells)
        action = draw(policy[seen], rng.random())
        reward = move(cells, tiles, action, rng)
        error = td_error(reward, _Q_DISCOUNT, values[_see_all(cells)].max(), values[seen, action])
        values[seen, action] += _Q_RATE * (1 - step / steps) * error
        for action, chance in enumerate(boltzmann(values[seen], _Q_TEMPERATURE)):
            policy[seen, action] = chance


def build_scene(behaviours: Sequence[BasicBehaviour], tiles: int, holes: int) -> Scene:
    """Apply the behaviours to a scene with so many tiles and holes."""
    owners, members = split_scene([b.kinds for b in behaviours], _kinds(tiles, holes))
    first_rows = np.cumsum([0, *(len(b.policy) for b in behaviours)])
    policies = np.concatenate([b.policy for b in behaviours])
    values = np.concatenate([b.values for b in behaviours])
    return Scene(tiles, tiles + holes, owners, members, first_rows[owners], policies, values)


@njit(cache=True, inline="always")
def _consult(scene: Scene, cells: Ints, policies: Floats, values: Floats) -> None:
    """Fill in each configuration's advice, from percepts alone."""
    for c in range(len(scene.members)):
        seen = 0
        for item in scene.members[c]:
            if item >= 0:
                seen = seen * PERCEPTS + percept(cells, item)
        for action in range(ACTIONS):
            policies[c, action] = scene.policies[scene.first_rows[c] + seen, action]
            values[c, action] = scene.values[scene.first_rows[c] + seen, action]


@njit(cache=True, nogil=True)
def play_mixed(
    scene: Scene, weights: Floats, steps: int, rng: np.random.Generator, scores: Floats
) -> Floats:
    """Each step's reward under the paper's mix. Any rows of `scores` get the steps' gradients."""
    policies = np.empty((len(scene.behaviours), ACTIONS))
    values = np.empty_like(policies)
    rewards = np.empty(steps)
    cells = scatter(scene.objects, rng)
    for step in range(steps):
        _consult(scene, cells, policies, values)
        action = draw(mix(weights, scene.behaviours, policies, values), rng.random())
        if step < len(scores):
            scores[step] = mix_gradient(weights, scene.behaviours, policies, values, action)
        rewards[step] = move(cells, scene.tiles, action, rng)
    return rewards


@njit(cache=True, nogil=True)
def play_led(scene: Scene, weights: Floats, steps: int, rng: np.random.Generator) -> Floats:
    """Each step's reward under the led mix."""
    policies = np.empty((len(scene.behaviours), ACTIONS))
    values = np.empty_like(policies)
    rewards = np.empty(steps)
    cells = scatter(scene.objects, rng)
    lead = -1
    for step in range(steps):
        _consult(scene, cells, policies, values)
        action, lead = follow(weights, scene.behaviours, policies, values, OPPOSITES, lead, rng)
        rewards[step] = move(cells, scene.tiles, action, rng)
    return rewards
