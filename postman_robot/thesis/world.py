"""The errand model as the thesis's agents see it (section 4.5.2)."""

from typing import NamedTuple

import numpy as np
from numba import njit

from postman_robot.coordination.heuristic import hand_coded_errand
from postman_robot.coordination.problem import FULL, Problem, problem_of
from postman_robot.learning.arrays import Floats, Ints
from postman_robot.learning.coarse_coding import coarse_code
from postman_robot.learning.specification import ALL_ERRANDS, Criterion, Specification, hamiltonian
from postman_robot.simulation.errands import Runs, run_errand, start_runs
from postman_robot.site import Site
from postman_robot.thesis.behaviours import BATTERY, CARRIED, FRUITLESS, SECONDS, quantities

UNITS = 7  # inputs for each coarse-coded quantity
_SURVEY_DECISIONS = 1000
DURATION, COST, PLACE = range(3)


class World(NamedTuple):
    """One run. `state` holds the `quantities`; those up to the battery are coded from 0 to `highs`.

    `record` gets a row for each decision: the errand's DURATION in seconds, the site's COST summed
    over it, and the PLACE.
    """

    problem: Problem
    runs: Runs
    offices: Ints
    postman: Criterion
    state: Floats
    highs: Floats
    inputs: Floats
    record: Floats


def new_world(site: Site, postman: Specification, decisions: int, seed: int) -> World:
    """A robot at the charger, with no mail yet."""
    problem, names = problem_of(site), quantities(site)
    state = np.zeros(len(names))
    state[BATTERY] = FULL
    coded = len(names) + SECONDS
    return World(
        problem,
        start_runs(problem, 1, seed),
        np.array(site.offices, np.int64),
        postman.criterion(names, site.names),
        state,
        np.full(coded, FULL),
        np.zeros(coded * UNITS + len(site.places)),
        np.zeros((decisions, 3)),
    )


def survey(site: Site, postman: Specification) -> Floats:
    """The states that the hand-coded rule meets, a row per decision.

    The thesis does not say what ranges it coded, nor how it scaled rewards. We size both from this.
    """
    return run_hand_coded(new_world(site, postman, _SURVEY_DECISIONS, seed=0))


@njit(cache=True, nogil=True)
def run_hand_coded(world: World) -> Floats:
    """Fill the record by the hand-coded rule. Returns the state after each decision."""
    runs = world.runs
    states = np.empty((len(world.record), len(world.state)))
    for decision in range(len(states)):
        here, carried, battery = runs.here[0], runs.carried[0], runs.battery[0]
        place = hand_coded_errand(world.problem, here, runs.waiting[0], carried, battery)
        act(world, decision, place)
        for quantity, value in enumerate(world.state):
            states[decision, quantity] = value
    return states


@njit(cache=True)
def perceive(world: World) -> Floats:
    """The networks' inputs: each quantity coarse coded, then the robot's place, one of so many."""
    inputs = world.inputs
    inputs.fill(0.0)
    for quantity, high in enumerate(world.highs):
        units = inputs[quantity * UNITS : (quantity + 1) * UNITS]
        coarse_code(world.state[quantity], 0.0, high, units)
    inputs[len(world.highs) * UNITS + world.runs.here[0]] = 1.0
    return inputs


@njit(cache=True)
def act(world: World, decision: int, place: int) -> None:
    """Run the errand to `place`. The thesis's robot never breaks down: its battery stops at 0."""
    runs, state = world.runs, world.state
    seconds, cost = run_errand(world.problem, runs, 0, place)
    runs.battery[0] = max(runs.battery[0], 0.0)
    world.record[decision, DURATION], world.record[decision, COST] = seconds, cost
    world.record[decision, PLACE] = place

    # First the state on arriving, then after the handover: the difference is the falling edge.
    collected = runs.carried[0] - state[CARRIED]
    for quantity, office in enumerate(world.offices):
        state[quantity] = collected if office == place else runs.waiting[0, office]
    state[BATTERY] = max(state[BATTERY] - world.problem.drain * seconds, 0.0)
    state[SECONDS] = seconds
    on_arriving = hamiltonian(world.postman, state, ALL_ERRANDS)
    for quantity, office in enumerate(world.offices):
        state[quantity] = runs.waiting[0, office]
    state[CARRIED], state[BATTERY] = runs.carried[0], runs.battery[0]
    state[FRUITLESS] = hamiltonian(world.postman, state, ALL_ERRANDS) >= on_arriving
