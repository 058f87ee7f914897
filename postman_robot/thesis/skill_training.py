"""Training the thesis's navigation skill toward one place of a site."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from postman_robot.learning.arrays import Floats
from postman_robot.learning.value_learner import Learner, Settings, learner_with, new_learner
from postman_robot.navigation.thesis_skill import HIDDEN, INPUTS, TURNS_RAD
from postman_robot.site import Site
from postman_robot.thesis.trials import ACT_ONLY, new_arena, run_trial

# The thesis still explores 16% of the time after some 7,900 steps, which is 1500 / (1500 + 7900).
THESIS_SETTINGS = Settings(lingering=True)
THESIS_TRIAL_STEPS = 1500

SETTINGS = THESIS_SETTINGS._replace(exploring_steps=20_000)
ROUND_STEPS, TRIAL_STEPS, TEST_STEPS = 5000, 100, 200
QUICK_TRIALS, FULL_TRIALS = 8, 32


class Training(NamedTuple):
    """The best networks found, and the share of a quick test that each round's networks passed."""

    weights: Floats
    curve: list[float]


class Trainer:
    """Trials toward one place. Tracks are as `run_trial` fills them, in the map's own grid."""

    def __init__(self, site: Site, place: int, seed: int) -> None:
        building = site.require_map()
        self._arena = new_arena(building, site.robot, [seed, place])
        self._rng = np.random.default_rng([seed, place])
        self._floor = (np.argwhere(site.floor)[:, ::-1] + 0.5) * building.resolution
        self.places = building.to_grid([p.pose[:2] for p in site.places]) * building.resolution
        self._goal = tuple(self.places[place].tolist())
        self._others = np.delete(self.places, place, axis=0)

    def as_in_thesis(self, start: int, trials: int) -> list[Floats]:
        """Learn with every trial from one place, as in figure 4.14. Returns the tracks."""
        learner, steps, tracks = self._new_learner(), 0, []
        for _ in range(trials):
            point = self.places[start]
            tracks.append(self._trial(learner, THESIS_SETTINGS, steps, point, THESIS_TRIAL_STEPS))
            steps += len(tracks[-1]) - 1
        return tracks

    def train(self, rounds: int) -> Training:
        """Learn in short trials from all over the floor.

        The policy never settles, so each round ends in a test, and the best networks are kept.
        """
        learner, steps, curve = self._new_learner(), 0, []
        kept, best = learner.weights.copy(), 0.0
        for done in range(1, rounds + 1):
            while steps < done * ROUND_STEPS:
                start = self._floor[self._rng.integers(len(self._floor))]
                steps += len(self._trial(learner, SETTINGS, steps, start, TRIAL_STEPS))
            curve.append(arrivals(self.test(learner.weights, QUICK_TRIALS)))
            if curve[-1] >= best - 0.1:
                share = arrivals(self.test(learner.weights, FULL_TRIALS))
                if share >= best:
                    kept, best = learner.weights.copy(), share
        return Training(kept, curve)

    def test(self, weights: Floats, trials: int) -> list[Floats]:
        """Tracks of a finished skill, from the other places in turn."""
        learner = learner_with(weights, HIDDEN, elman=True)
        starts = np.resize(self._rng.permutation(self._others), (trials, 2))
        return [self._trial(learner, SETTINGS, ACT_ONLY, start, TEST_STEPS) for start in starts]

    def _new_learner(self) -> Learner:
        return new_learner(INPUTS, HIDDEN, len(TURNS_RAD), self._rng, elman=True)

    def _trial(
        self, learner: Learner, settings: Settings, learned: int, start: Floats, most_steps: int
    ) -> Floats:
        track = np.empty((most_steps + 1, 3))
        pose = (float(start[0]), float(start[1]), self._rng.uniform(-math.pi, math.pi))
        steps = run_trial(self._arena, learner, settings, learned, pose, self._goal, track)
        return track[: steps + 1]


def arrived(track: Floats, most_steps: int = TEST_STEPS) -> bool:
    """Whether a trial ended before its steps ran out."""
    return len(track) <= most_steps


def arrivals(tracks: Sequence[Floats]) -> float:
    """The share of test tracks that reached the goal."""
    return float(np.mean([arrived(track) for track in tracks]))
