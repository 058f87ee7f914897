"""Running a policy on the errand model, and turning what happened into lessons."""

from typing import NamedTuple

import numpy as np
from numba import njit

from postman_robot.coordination.features import Rows, describe
from postman_robot.coordination.ground import Ground
from postman_robot.coordination.networks import NetworkPolicy
from postman_robot.coordination.problem import Problem
from postman_robot.coordination.scenes import Survey
from postman_robot.learning.arrays import Flags, Floats, Ints
from postman_robot.learning.perceptron import outputs
from postman_robot.simulation.errands import Runs, run_errands

SHORTLIST = 4  # the rest are too unlikely to have a gradient
TRACE_TRIPS = 3.0
GAP_WIDENING = 0.75
_FORBIDDEN, _LARGEST_ERROR, _RAREST, _TEMPTED = -1e9, 5.0, 0.02, 0.1
_SURPRISES = 6

Random = np.random.Generator


class Lessons(NamedTuple):
    """A row per decision, with a column for each of its likeliest errands.

    `gains` estimates each errand's advantage. `targets` is the cost that followed the `chosen` one.
    Both are in the scene's own unit: its load for a typical trip.
    """

    rows: Rows
    allowed: Flags
    gains: Floats
    chosen: Ints
    targets: Floats


class _History(NamedTuple):
    """Arrays by step and robot; all but `loads` and `chosen` also by slot of the shortlist."""

    rows: Rows
    allowed: Flags
    costs: Floats
    seconds: Floats
    loads: Floats
    odds: Floats
    chosen: Ints


def practise(
    ground: Ground, policy: NetworkPolicy, steps: int, heat: float, rng: Random
) -> Lessons:
    """Run every robot for `steps` errands. `heat` is the temperature of a policy with no actor."""
    problem, runs = ground.problem, ground.runs
    robots = np.arange(len(runs.time))
    decisions = []
    surprises = np.zeros((steps, len(robots), _SURPRISES))
    for step in range(steps + 1):
        scenes, allowed = ground.look()
        errands = describe(problem, ground.survey, scenes, policy.width)
        logits = np.where(allowed, policy.score(errands, ground.survey), _FORBIDDEN)
        if not policy.actor:
            logits /= heat
            _tempt(logits, allowed, rng)
        listed, odds, chosen = _shortlist(logits, rng.random(len(robots)))
        at = robots[:, None], listed
        picked = errands.rows[at], allowed[at] & (odds > 0), errands.costs[at], scenes.errand_s[at]
        decisions.append((*picked, errands.loads, odds, chosen))
        if step < steps:
            before, held = runs.waiting.copy(), runs.carried.copy()
            seconds, _ = run_errands(problem, runs, listed[robots, chosen])
            _note_surprises(problem, ground.survey, runs, before, held, seconds, surprises[step])
    history = _History(*map(np.stack, zip(*decisions, strict=True)))
    return _review(history, surprises, policy, ground.survey.trip_s)


def _review(history: _History, surprises: Floats, policy: NetworkPolicy, trip_s: float) -> Lessons:
    """Average-cost, semi-Markov TD(lambda): Expected Sarsa with an actor, Q-learning without."""
    rows, allowed, costs, seconds, loads, odds, chosen = history
    units = loads * trip_s
    completions = outputs(policy.critic, rows) * units[..., None]
    to_go = costs + completions
    followed = (odds * to_go).sum(2) if policy.actor else np.where(allowed, to_go, np.inf).min(2)

    taken = np.arange(SHORTLIST) == chosen[:-1, :, None]
    odds, to_go, units = odds[:-1], to_go[:-1], units[:-1]
    completion = (completions[:-1] * taken).sum(2)
    trips = (seconds[:-1] * taken).sum(2) / trip_s
    errors = followed[1:] - completion
    if not policy.actor:  # advantage learning (Bellemare et al. 2016): wide gaps outlast noise
        errors += GAP_WIDENING * ((to_go * taken).sum(2) - followed[:-1])
    errors = _less_luck(errors, trips, surprises * trip_s, units)
    for step in range(len(errors) - 2, -1, -1):
        errors[step] += np.exp(-trips[step] / TRACE_TRIPS) * errors[step + 1]
    errors = np.clip(errors / units, -_LARGEST_ERROR, _LARGEST_ERROR)

    # The critic judges every errand, and the one that was tried corrects it (doubly robust).
    gains = ((odds * to_go).sum(2, keepdims=True) - to_go) / units[..., None]
    gains -= taken * errors[..., None] / np.maximum(odds, _RAREST)
    lessons = Lessons(rows[:-1], allowed[:-1], gains, chosen[:-1], completion / units + errors)
    return Lessons._make(part.reshape(-1, *part.shape[2:]) for part in lessons)


def _less_luck(errors: Floats, trips: Floats, surprises: Floats, units: Floats) -> Floats:
    """Take from TD errors the site's mean cost, and what luck in the mail explains."""

    def centred(values: Floats) -> Floats:
        return values - trips * (values / units).sum() / (trips / units).sum()

    causes = (surprises / units[..., None]).reshape(-1, _SURPRISES)
    effects = (centred(errors) / units).ravel()
    fit = np.linalg.solve(causes.T @ causes + 0.01 * np.eye(_SURPRISES), causes.T @ effects)
    return centred(errors - surprises @ fit)


def _tempt(logits: Floats, allowed: Flags, rng: Random) -> None:
    """Now and then raise any errand to the best, or one thought bad would never be tried again."""
    robots = np.flatnonzero(rng.random(len(logits)) < _TEMPTED)
    places = (rng.random(allowed[robots].shape) * allowed[robots]).argmax(1)
    logits[robots, places] = logits[robots].max(1)


@njit(cache=True, error_model="numpy", nogil=True)
def _shortlist(logits: Floats, draws: Floats) -> tuple[Ints, Floats, Ints]:
    """The best few errands of each scene, best first, their probabilities, and a draw from them."""
    scenes, places = logits.shape
    listed, odds = np.empty((scenes, SHORTLIST), np.int64), np.empty((scenes, SHORTLIST))
    chosen = np.zeros(scenes, np.int64)
    for scene in range(scenes):
        total = top = 0.0
        for slot in range(SHORTLIST):
            best = 0
            for place in range(places):
                if logits[scene, place] > logits[scene, best]:
                    best = place
            top = top if slot else logits[scene, best]
            listed[scene, slot], odds[scene, slot] = best, np.exp(logits[scene, best] - top)
            logits[scene, best] = -np.inf
            total += odds[scene, slot]
        left = draws[scene]
        for slot in range(SHORTLIST):
            odds[scene, slot] /= total
            if left >= 0 and odds[scene, slot] > 0:
                chosen[scene] = slot
            left -= odds[scene, slot]
    return listed, odds, chosen


@njit(cache=True, error_model="numpy", nogil=True)
def _note_surprises(
    problem: Problem,
    survey: Survey,
    runs: Runs,
    before: Floats,
    held: Floats,
    seconds: Floats,
    out: Floats,
) -> None:
    """Sum the letters that came beyond those expected, weighed in ways that bear on their cost."""
    for run, here in enumerate(runs.here):
        backlog = 0.0
        for office in range(len(problem.rates)):
            backlog += before[run, office]
            if problem.periodic[office] or problem.rates[office] == 0:
                continue
            now = runs.carried[run] - held[run] if office == here else runs.waiting[run, office]
            extra = now - before[run, office] - problem.rates[office] * seconds[run]
            out[run, 0] += extra
            out[run, 1] += extra * survey.trips_to[office, here]
            out[run, 2] += extra * (office == here)
            out[run, 3] += extra * survey.remoteness[office]
            out[run, 4] += extra * (before[run, office] > 0 and office != here)
        out[run, 5] = out[run, 0] * backlog / (backlog + survey.letters)
