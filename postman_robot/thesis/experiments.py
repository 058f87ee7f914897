"""The thesis's experiments, one seed at a time, and the figures that it published."""

from typing import NamedTuple

import numpy as np

from postman_robot.learning.arrays import Floats
from postman_robot.learning.value_learner import Settings
from postman_robot.site import Site, config_path, load_site
from postman_robot.thesis.behaviours import postman
from postman_robot.thesis.coordinators import METHODS, Task
from postman_robot.thesis.skill_training import Trainer, arrivals
from postman_robot.thesis.trials import PENALTY
from postman_robot.thesis.world import COST, DURATION

BLOCKS = 50
TITLES = {
    "flat_q": "flat Q",
    "three_level_q": "three-level Q",
    "rbi_full": "RBI, full",
    "rbi_reduced": "RBI, reduced",
}
# Figures 4.17 and 5.5: each method's cost over the hand-coded rule's.
PUBLISHED = {
    "periodic": dict(zip(TITLES, (0.920, 0.819, 0.803, 1.138), strict=True)),
    "poisson": dict(zip(TITLES, (0.900, 0.802, 0.851, 1.019), strict=True)),
}
THESIS_TRIALS, SKILL_TESTS = 30, 100


class Ratios(NamedTuple):
    """A method's cost per second over the hand-coded rule's, on the same mail."""

    whole_run: float
    last_fifth: float
    curve: Floats  # for each of `BLOCKS` stretches of decisions


class SkillRun(NamedTuple):
    """The skill "move to the charger", learned the thesis's way and then ours."""

    trial_steps: list[int]
    trial_penalties: list[float]
    curve: list[float]
    arrivals: float
    tracks: list[Floats]  # of the finished skill, one from each other place


def thesis_task(mail: str, decisions: int, settings: Settings) -> Task:
    """The thesis's grid simulator, with "periodic" or "poisson" mail."""
    site = load_site(config_path("sites", f"thesis-test-bed-{mail}.yaml"))
    return Task(site, postman(site), decisions, settings)


def coordinate(task: Task, seed: int) -> dict[str, Ratios]:
    """Run every learner and the hand-coded rule."""

    def cost(record: Floats) -> float:
        return float(record[:, COST].sum() / record[:, DURATION].sum())

    rule = cost(METHODS["hand_coded"](task, seed))
    ratios = {}
    for name in TITLES:
        record = METHODS[name](task, seed)
        curve = np.array([cost(block) for block in np.array_split(record, BLOCKS)]) / rule
        last_fifth = cost(record[-len(record) // 5 :]) / rule
        ratios[name] = Ratios(cost(record) / rule, last_fifth, curve)
    return ratios


def navigate(site: Site, seed: int, rounds: int) -> SkillRun:
    """Learn the way to the charger: from the last office only, then afresh from everywhere."""
    trainer = Trainer(site, site.charger, seed)
    trials = trainer.as_in_thesis(site.offices[-1], THESIS_TRIALS)
    weights, curve = trainer.train(rounds)
    tests = trainer.test(weights, SKILL_TESTS)
    return SkillRun(
        [len(track) - 1 for track in trials],
        [float(track[:, PENALTY].mean()) for track in trials],
        curve,
        arrivals(tests),
        tests[: len(site.places) - 1],
    )
