"""Training `rbi` and `hq`: a shared policy on invented sites, and from it one for a given site."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from tqdm import trange

from postman_robot.coordination.ground import Ground, mean_cost, span_s
from postman_robot.coordination.networks import NetworkPolicy
from postman_robot.coordination.practice import Lessons, Random, practise
from postman_robot.coordination.problem import Problem
from postman_robot.learning.arrays import Flags, Floats
from postman_robot.learning.perceptron import Matrix, Soap, activations, gradients
from postman_robot.simulation.random_sites import random_problem

ROBOTS, STEPS, BATCH = 256, 16, 512
MOST_NAMED_PLACES = 24  # beyond it, there are too few samples to learn about each
_SITES, _SITES_A_ROUND, _SITE_TURNOVER = 64, 8, 0.08
_NEGLECT_TRIPS = 0.2  # for each place
_SITE_DECISIONS, _SITE_ROWS = 1_000_000, 40_000_000
_TRIAL_ROBOTS, _TRIAL_TRIPS, _TRIAL_ROWS = 128, 800, 4_000_000


class Schedule(NamedTuple):
    """The rates hold for half the run and then fall to 0. The temperature falls throughout."""

    actor_rate: float
    critic_rate: float
    first_heat: float
    last_heat: float


_SHARED = {"rbi": Schedule(3e-3, 3e-3, 0.05, 0.005), "hq": Schedule(0, 3e-3, 0.3, 0.08)}
_TUNING = {"rbi": Schedule(1.5e-3, 2e-3, 0.02, 0.0007), "hq": Schedule(0, 1.5e-3, 0.15, 0.05)}
SHARED_DECISIONS = {"rbi": 12_000_000, "hq": 6_000_000}


class Tuned(NamedTuple):
    """A site's policy, with its cost and the shared policy's on the same simulated mail."""

    policy: NetworkPolicy
    cost: float
    shared_cost: float


def train_shared(method: str, seed: int, decisions: int | None = None) -> NetworkPolicy:
    """Learn from nothing, on a changing pool of invented sites."""
    rng = np.random.default_rng(seed)
    policy = NetworkPolicy.untrained(method, rng)

    def new_ground() -> Ground:
        ground = Ground.of(random_problem(rng), ROBOTS // _SITES_A_ROUND, int(rng.integers(2**31)))
        # A large site would be replaced before its backlog had built up, so begin with one.
        problem, waiting = ground.problem, ground.runs.waiting
        neglect_s = rng.uniform(0, _NEGLECT_TRIPS * len(problem.rates)) * ground.survey.trip_s
        bundles = rng.poisson(problem.rates / problem.batches * neglect_s, waiting.shape)
        waiting += bundles * problem.batches
        return ground

    pool = [new_ground() for _ in range(_SITES)]

    def next_grounds() -> list[Ground]:
        picks = rng.choice(_SITES, _SITES_A_ROUND, replace=False)
        for pick in picks[rng.random(len(picks)) < _SITE_TURNOVER]:
            pool[pick] = new_ground()
        return [pool[pick] for pick in picks]

    _learn(policy, next_grounds, decisions or SHARED_DECISIONS[method], _SHARED[method], rng)
    return policy


def tune(shared: NetworkPolicy, problem: Problem, seed: int, decisions: int | None = None) -> Tuned:
    """Improve the shared policy for one site. It is kept if a trial finds the new one no better."""
    rng = np.random.default_rng(seed)
    places = len(problem.rates)
    policy = shared.widened(places if places <= MOST_NAMED_PLACES else 0)
    ground = Ground.of(problem, ROBOTS, int(rng.integers(2**31)))
    decisions = decisions or min(_SITE_DECISIONS, _SITE_ROWS // places)
    _learn(policy, lambda: [ground], decisions, _TUNING[policy.method], rng)

    robots = int(np.clip(min(_TRIAL_ROWS // places, decisions) // _TRIAL_TRIPS, 1, _TRIAL_ROBOTS))
    trial = robots, span_s(problem, _TRIAL_TRIPS), int(rng.integers(2**31))
    cost, shared_cost = (mean_cost(problem, each.rank, *trial) for each in (policy, shared))
    return Tuned(policy if cost < shared_cost else shared, min(cost, shared_cost), shared_cost)


def policy_slopes(logits: Matrix, allowed: Flags, gains: Floats, heat: float) -> Floats:
    """The gradient at each logit of a softmax policy's gain, plus `heat` times its entropy."""
    logits = np.where(allowed, logits, np.float32(-1e4))
    logits -= logits.max(1, keepdims=True)
    odds = np.exp(logits)
    odds /= odds.sum(1, keepdims=True)
    odds[odds < 1e-7] = 0  # denormal numbers would slow the products that follow
    worth = gains - heat * logits
    return np.asarray(odds * (worth - (odds * worth).sum(1, keepdims=True)))


def _learn(
    policy: NetworkPolicy,
    next_grounds: Callable[[], list[Ground]],
    decisions: int,
    schedule: Schedule,
    rng: Random,
) -> None:
    actor, critic = Soap(policy.actor), Soap(policy.critic)
    rounds = max(1, decisions // (ROBOTS * STEPS))
    for done in trange(rounds, desc=policy.method, unit=" decisions", unit_scale=ROBOTS * STEPS):
        share = done / rounds
        heat = schedule.first_heat ** (1 - share) * schedule.last_heat**share
        pace = min(1, 2 * (1 - share))
        parts = [practise(ground, policy, STEPS, heat, rng) for ground in next_grounds()]
        lessons = Lessons(*map(np.concatenate, zip(*parts, strict=True)))
        for batch in rng.permutation(len(lessons.chosen)).reshape(-1, BATCH):
            found = activations(policy.critic, lessons.rows[batch, lessons.chosen[batch]])
            slopes = (found[-1] - lessons.targets[batch]) / BATCH
            critic.step(gradients(policy.critic, found, slopes), pace * schedule.critic_rate)
            if policy.actor:
                found = activations(policy.actor, lessons.rows[batch])
                ascent = policy_slopes(
                    found[-1], lessons.allowed[batch], lessons.gains[batch], heat
                )
                slopes = -ascent / BATCH
                actor.step(gradients(policy.actor, found, slopes), pace * schedule.actor_rate)
