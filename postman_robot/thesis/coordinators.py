"""The thesis's ways to choose an errand, each learning as it works (sections 4.5.2 and 5.5).

The thesis has no wait, so none of them may choose the place where the robot stands.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import njit

from postman_robot.coordination.problem import FULL
from postman_robot.learning.arrays import Floats
from postman_robot.learning.specification import (
    ALL_ERRANDS,
    Criterion,
    Specification,
    hamiltonian,
    reinforcement,
)
from postman_robot.learning.value_learner import (
    NONE,
    Learner,
    Settings,
    evaluate,
    explore,
    learn,
    new_learner,
)
from postman_robot.site import Site
from postman_robot.thesis import behaviours
from postman_robot.thesis.behaviours import SECONDS
from postman_robot.thesis.world import (
    UNITS,
    World,
    act,
    new_world,
    perceive,
    run_hand_coded,
    survey,
)

PASSIVE, ACTIVE = range(2)
_HEADROOM = 2.0  # the coded range, over the most letters that the hand-coded rule meets


class Reward(NamedTuple):
    """A specification bound to a world, with the change in its level that earns the most."""

    criterion: Criterion
    timed: bool
    largest: float


@dataclass(frozen=True)
class Task:
    """A site, what the postman should do there, and how to learn it."""

    site: Site
    postman: Specification
    decisions: int = 50_000
    settings: Settings = field(default_factory=Settings)

    @cached_property
    def _states(self) -> Floats:
        return survey(self.site, self.postman)

    def world(self, seed: int) -> World:
        """A fresh run, whose mail depends on the seed alone."""
        world = new_world(self.site, self.postman, self.decisions, seed)
        world.highs[:] = np.maximum(_HEADROOM * self._states[:, :SECONDS].max(axis=0), 1)
        world.highs[-1] = FULL
        return world

    def reward(self, behaviour: Specification, errands: Iterable[int] = (ALL_ERRANDS,)) -> Reward:
        """Derive a behaviour's reward, on one scale for the shares of all these errands."""
        criterion = behaviour.criterion(behaviours.quantities(self.site), self.site.names)
        unscaled = Reward(criterion, behaviour.timed, 1.0)
        levels = [[_level(unscaled, state, errand) for state in self._states] for errand in errands]
        return unscaled._replace(largest=float(np.abs(np.diff(levels)).max()) or 1.0)


@njit(cache=True)
def _level(reward: Reward, state: Floats, errand: int) -> float:
    return hamiltonian(reward.criterion, state, errand) * (state[SECONDS] if reward.timed else 1.0)


@njit(cache=True, inline="always")
def _member(team: Learner, i: int) -> Learner:
    weights, traces, context, hidden, values, gradient, last = team
    return Learner(weights[i], traces[i], context[i], hidden[i], values[i], gradient[i], last[i])


def _team(members: list[Learner]) -> Learner:
    return Learner(*map(np.stack, zip(*members, strict=True)))


@njit(cache=True, nogil=True)
def _run_q(
    world: World,
    learner: Learner,
    below: Learner,
    reward: Reward,
    settings: Settings,
    rng: np.random.Generator,
) -> None:
    """Choose among the frozen behaviours `below`, or, if there are none, among the errands."""
    before = _level(reward, world.state, ALL_ERRANDS)
    for decision in range(len(world.record)):
        inputs, level = perceive(world), _level(reward, world.state, ALL_ERRANDS)
        here = world.runs.here[0]
        values = evaluate(learner, inputs, NONE if len(below.weights) else here)
        choice = explore(values, settings, decision, rng.random())
        learn(learner, settings, reinforcement(before, level, reward.largest), inputs, choice)
        before = level
        if len(below.weights):
            choice = evaluate(_member(below, choice), inputs, here).argmax()
        act(world, decision, choice)


@njit(cache=True, nogil=True)
def _run_rbi(
    world: World, arms: Learner, sight: Floats, reward: Reward, settings: Settings
) -> None:
    """Figure 5.4. Each arm sees the inputs where its row of `sight` is 1."""
    seen, before = np.empty_like(sight), np.empty(len(sight))
    for arm in range(len(sight)):
        before[arm] = _level(reward, world.state, arm)
    for decision in range(len(world.record)):
        inputs = perceive(world)
        chosen, highest = 0, -np.inf
        for arm in range(len(sight)):
            for i, value in enumerate(inputs):
                seen[arm, i] = value * sight[arm, i]
            values = evaluate(
                _member(arms, arm), seen[arm], ACTIVE if arm == world.runs.here[0] else NONE
            )
            if values[ACTIVE] - values[PASSIVE] > highest:
                chosen, highest = arm, values[ACTIVE] - values[PASSIVE]
        for arm in range(len(sight)):
            level = _level(reward, world.state, arm)
            earned = reinforcement(before[arm], level, reward.largest)
            learn(_member(arms, arm), settings, earned, seen[arm], int(arm == chosen))
            before[arm] = level
        act(world, decision, chosen)


def _train(
    task: Task, behaviour: Specification, below: list[Learner], seed: int, rng: np.random.Generator
) -> tuple[Learner, Floats]:
    world = task.world(seed)
    learner = new_learner(len(world.inputs), 3, len(below or task.site.places), rng)
    team = _team(below) if below else Learner(*(part[:0] for part in _team([learner])))
    _run_q(world, learner, team, task.reward(behaviour), task.settings, rng)
    return learner, world.record


def hand_coded(task: Task, seed: int) -> Floats:
    """The rule that the learners are measured against."""
    world = task.world(seed)
    run_hand_coded(world)
    return world.record


def flat_q(task: Task, seed: int) -> Floats:
    """One learner chooses the errand, rewarded with the plain fall in F (figure 4.16)."""
    return _train(task, task.postman, [], seed, np.random.default_rng(seed))[1]


def three_level_q(task: Task, seed: int) -> Floats:
    """'Nearest' and 'highest' are learned first; the postman then chooses one (figure 4.7).

    Only the postman's run is recorded. Its reward is the fall in F x duration.
    """
    rng = np.random.default_rng(seed)
    below = [
        _train(task, behaviour, [], int(rng.integers(2**31)), rng)[0]
        for behaviour in (behaviours.nearest(task.site), task.postman)
    ]
    return _train(task, replace(task.postman, timed=True), below, seed, rng)[1]


def _rbi(task: Task, seed: int, reduced: bool) -> Floats:
    rng, world = np.random.default_rng(seed), task.world(seed)
    reward = task.reward(task.postman, range(len(task.site.places)))
    sight = np.ones((len(task.site.places), len(world.inputs)))
    if reduced:
        # An input that is always 0 has no effect and no gradient, as if it were not there.
        for arm, row in enumerate(sight):
            own = reward.criterion.quantities[np.isin(reward.criterion.errands, (arm, ALL_ERRANDS))]
            coded = np.isin(np.arange(len(world.highs)), own)
            row[: len(coded) * UNITS] = coded.repeat(UNITS)
    arms = _team([new_learner(len(row), 2 if reduced else 3, 2, rng) for row in sight])
    _run_rbi(world, arms, sight, reward, task.settings)
    return world.record


def rbi_full(task: Task, seed: int) -> Floats:
    """An arm per errand, with its own share of F. The highest Q(active) - Q(passive) goes."""
    return _rbi(task, seed, reduced=False)


def rbi_reduced(task: Task, seed: int) -> Floats:
    """As `rbi_full`, but each arm sees only the robot's place and the quantities in its share."""
    return _rbi(task, seed, reduced=True)


# Each returns the `World.record` of one run.
METHODS: dict[str, Callable[[Task, int], Floats]] = {
    method.__name__: method for method in (hand_coded, flat_q, three_level_q, rbi_full, rbi_reduced)
}
