"""The site as it seems at one moment, and the rules that follow from it whatever a policy says."""

import math

import numpy as np

from postman_robot.coordination.deadlines import lateness
from postman_robot.coordination.experience import Experience
from postman_robot.coordination.problem import NEARLY_FULL
from postman_robot.coordination.scenes import (
    DRAIN_MARGIN,
    RESERVE_PERCENT,
    Scenes,
    needed_percent,
    served,
    survey,
    within_range,
)
from postman_robot.coordination.situation import Situation
from postman_robot.learning.arrays import Flags, Floats

LIKELY_BUNDLES_A_TRIP = 0.05
_LEARNED_DRAIN_MARGIN = 1.15
_NO_WAY_TRIPS, _SOON_TRIPS, _BACKLOG_LOADS = 10, 2, 8


class Outlook:
    """`problem` is the best guess, for the policy. The rules take a warier view of the battery."""

    def __init__(self, experience: Experience, now: float) -> None:
        self.time, self._experience = now, experience
        problem = experience.problem(now)
        seen = problem.drain * _LEARNED_DRAIN_MARGIN / DRAIN_MARGIN
        self._wary = problem._replace(drain=max(experience.stated.drain, seen))
        self.served = served(self._wary)
        needs = needed_percent(self._wary, problem.errand_s[problem.charger])
        self._leaving_percent = min(needs.max(where=self.served, initial=0), NEARLY_FULL)
        self.problem = problem._replace(rates=problem.rates * self.served)
        self.survey = survey(self.problem)
        bundles = self.problem.rates / problem.batches * self.survey.trip_s
        self._mail_likely = bundles[~problem.periodic].sum() >= LIKELY_BUNDLES_A_TRIP
        self._due_soon = np.where(problem.periodic, 1 - _SOON_TRIPS * bundles, np.inf)

    def scene(self, situation: Situation, usable: Flags) -> Scenes:
        """What the policy is shown. Letters that it can do nothing about are left out."""
        if situation.here >= 0:
            errand_s = self.problem.errand_s[situation.here]
        else:
            errand_s = self._experience.errand_s_from(situation.travel_s)
            errand_s[~np.isfinite(errand_s)] = _NO_WAY_TRIPS * self.survey.trip_s
        return Scenes(
            np.array([situation.here], np.int64),
            errand_s[None],
            np.multiply(situation.waiting, usable, dtype=float)[None],
            (self._experience.mail.phases(situation.time) * self.problem.periodic)[None],
            np.array([situation.carried * usable[self.problem.mailbox]], float),
            np.array([situation.battery_percent], float),
        )

    def in_range(self, scene: Scenes) -> Flags:
        """The errands that leave the charger in reach.

        The robot stays at a charger until they all do, or it might only ever serve the nearest.
        """
        allowed = within_range(self._wary, scene.errand_s[0], scene.battery[0])
        if scene.here[0] == self.problem.charger and scene.battery[0] < self._leaving_percent:
            allowed &= np.arange(len(allowed)) == self.problem.charger
        return allowed

    def must_turn_back(self, situation: Situation) -> bool:
        """Whether the battery now only just reaches the charger."""
        way_s = self._experience.errand_s_from(situation.travel_s)[self.problem.charger]
        needed = DRAIN_MARGIN * self._wary.drain * way_s + RESERVE_PERCENT / 2
        return bool(situation.battery_percent < needed < math.inf)

    def is_quiet(self, scene: Scenes) -> bool:
        """Whether no mail is waiting, carried or likely."""
        if self._mail_likely or scene.carried[0] or scene.waiting.any():
            return False
        return not (scene.phases[0] >= self._due_soon).any()

    def must_not_wait(self, scene: Scenes) -> bool:
        """Whether there is far too much to do. A policy may stall on a site unlike any it knows."""
        here, problem = scene.here[0], self.problem
        backlog = scene.waiting.sum() + scene.carried[0]
        if here < 0 or backlog < _BACKLOG_LOADS * self.survey.letters:
            return False
        return bool(here != problem.charger or scene.battery[0] >= NEARLY_FULL)

    def on_time(self, scene: Scenes, left_s: Floats, allowed: Flags) -> Flags:
        """Of the errands `allowed`, those that keep every deadline, or else miss them by least.

        `left_s` is the time to each place's deadline, and infinite where it has none.
        """
        due = left_s.argsort()[: np.count_nonzero(left_s < np.inf)]
        late_s = lateness(
            self._wary, scene.here[0], scene.errand_s[0], scene.battery[0], due, left_s[due]
        )
        return np.asarray(allowed & (late_s <= max(late_s.min(where=allowed, initial=np.inf), 0)))
