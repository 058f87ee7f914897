"""Choosing errands on a real robot: a policy, inside rules that hold whatever it says."""

import logging
import math
from pathlib import Path

import numpy as np

from postman_robot.coordination.deadlines import default_max_wait_s
from postman_robot.coordination.experience import Experience
from postman_robot.coordination.methods import METHODS
from postman_robot.coordination.outlook import Outlook
from postman_robot.coordination.policies import policy_for
from postman_robot.coordination.problem import FULL, NEARLY_FULL
from postman_robot.coordination.retries import Retries
from postman_robot.coordination.scenes import Scenes
from postman_robot.coordination.situation import Decision, Situation
from postman_robot.learning.arrays import Flags, Floats
from postman_robot.site import Site

__all__ = ["Decision", "Dispatcher", "Situation"]

INTERRUPTS_BY_DEFAULT = {"rbi": True, "hq": True, "weighed": True, "heuristic": False}
HIGHEST_INDEX = "highest index"
_OUTLOOK_LASTS_TRIPS, _SAVE_EVERY_S = 4, 60.0
_log = logging.getLogger(__name__)


class Dispatcher:
    """Chooses errands, and learns the site from how they go."""

    outlook: Outlook
    _retries: Retries
    _saved_at: float

    def __init__(
        self,
        site: Site,
        method: str,
        policy: str | Path | None = None,
        state_path: str | Path | None = None,
        interrupt: bool | None = None,
    ) -> None:
        if method not in METHODS:
            raise ValueError(f"unknown method '{method}'; the methods are {', '.join(METHODS)}")
        self.site, self.policy = site, policy_for(site, method, policy)
        interrupt = INTERRUPTS_BY_DEFAULT[method] if interrupt is None else interrupt
        self.hysteresis = self.policy.hysteresis if interrupt else math.inf
        self.experience, self._state_path = Experience(site), state_path
        if state_path and Path(state_path).exists():
            self.experience.resume(state_path)

        # The thesis's rule is the baseline, so it gets no help that the site does not ask for.
        self._helped = method != "heuristic"
        default_s = default_max_wait_s(self.experience.stated) if self._helped else math.inf
        self.max_wait_s = site.max_wait_s or default_s

        self._places, self._origin = np.arange(len(site.places)), -1
        self._just_started = True
        self._start_clock(0.0)
        self._now = math.inf  # the first time that is heard starts the clock again
        if far := [site.names[place] for place in np.flatnonzero(~self.outlook.served)]:
            _log.warning("Too far from the charger for the battery: %s", ", ".join(far))
        # Compile now, not at the first decision.
        nothing, home = np.zeros(len(site.places)), site.charger
        self._decide(Situation(0.0, home, site.travel_s[home], nothing, nothing, 0, FULL))

    def choose(self, situation: Situation) -> Decision:
        """Pick the next errand."""
        self._watch(situation)
        self._origin = situation.here
        decision = self._begin(self._decide(situation))
        self._just_started = False
        return decision

    def reconsider(self, situation: Situation, active_place: int) -> Decision | None:
        """Say whether to give up the errand under way, and for which. Call it every second."""
        self._watch(situation)
        charger = self.site.charger
        if active_place != charger and self.outlook.must_turn_back(situation):
            self._retries.note(situation.time, active_place, 0, succeeded=False)
            other = self._decide(situation)
            reason = "the battery only just reaches the charger"
            return self._begin(Decision(charger, other.indexes, reason, other.values))
        if self._forced or self.hysteresis == math.inf:
            return None
        other = self._decide(situation)
        if other.indexes[other.place] <= other.indexes[active_place] + self.hysteresis:
            return None
        # The place just left is so near that it always looks good. Only a whole load is worth it.
        pile = situation.waiting[other.place]
        if other.place == self._origin and pile < self.outlook.survey.letters:
            return None
        return self._begin(other)

    def record(
        self, origin: int, place: int, seconds: float, succeeded: bool, situation: Situation
    ) -> None:
        """Learn from an errand that has ended. `origin` is -1 if it began between places."""
        self._watch(situation)
        self._retries.note(situation.time, place, seconds, succeeded)
        if succeeded and origin not in (-1, place):
            self.experience.observe_trip(origin, place, seconds)
        if situation.time >= self._saved_at + _SAVE_EVERY_S:
            self._saved_at = situation.time
            self.save()

    def observe_letters(self, time: float, place: int, count: int) -> None:
        """Learn from an arrival."""
        if self._now == math.inf:
            self._start_clock(time)
        if count > 0:
            self.experience.mail.observe(time, place, count)

    def save(self) -> None:
        """Write what has been learned to `state_path`. A full disk must not stop the robot."""
        if self._state_path:
            try:
                self.experience.save(self._state_path)
            except OSError as error:
                _log.warning("What the coordinator has learned is not saved: %s", error)

    def _start_clock(self, now: float) -> None:
        self._now = self._saved_at = self._empty_handed_at = now
        self.experience.mail.restart_clock(now)
        self.outlook = Outlook(self.experience, now)
        self._retries = Retries(len(self.site.places), self.site.charger)
        self._battery, self._draining, self._forced = FULL, False, False

    def _watch(self, situation: Situation) -> None:
        """Follow the battery and the clock, which may start anywhere and may be set back."""
        now = situation.time
        if now < self._now:
            self._start_clock(now)
        if self._draining and now > self._now:
            self.experience.observe_drain(
                self._battery - situation.battery_percent, now - self._now
            )
        self._now, self._battery = now, situation.battery_percent
        if not situation.carried:
            self._empty_handed_at = now
        if (age_s := now - self.outlook.time) >= _OUTLOOK_LASTS_TRIPS * self.outlook.survey.trip_s:
            self.experience.let_pass(now, age_s)
            self.outlook = Outlook(self.experience, now)

    def _begin(self, decision: Decision) -> Decision:
        self._draining = decision.place != self.site.charger
        self._forced = decision.reason != HIGHEST_INDEX
        return decision

    def _decide(self, situation: Situation) -> Decision:
        outlook, charger = self.outlook, self.site.charger
        usable = (
            outlook.served & self._retries.ready(situation.time) & (situation.travel_s < np.inf)
        )
        scene = outlook.scene(situation, usable)
        indexes = self.policy.rank(outlook.problem, outlook.survey, scene)[0]

        allowed, reason = np.ones(len(indexes), bool), HIGHEST_INDEX
        favourite = indexes.argmax()

        def restrict(kept: Flags, why: str) -> None:
            """Apply a rule, unless the rules before it leave nothing that it allows."""
            nonlocal allowed, reason
            if (narrowed := allowed & kept).any():
                reason = why if allowed[favourite] and not kept[favourite] else reason
                allowed = narrowed

        restrict(outlook.in_range(scene), "the battery is low")
        if not (allowed & usable).any():
            return Decision(charger, indexes, "only the charger is left to try")
        restrict(usable, "a better errand must wait for a retry")
        if quiet := self._helped and outlook.is_quiet(scene):
            resting = (self._places == situation.here) | (self._places == charger)
            restrict(resting, "no mail is waiting or likely")
        elif self.max_wait_s < math.inf:
            restrict(
                outlook.on_time(scene, self._left_s(situation, scene), allowed), "a letter is due"
            )
        if self._helped and outlook.must_not_wait(scene):
            restrict(self._places != situation.here, "too much mail to wait")
        charged = situation.here == charger and situation.battery_percent >= NEARLY_FULL
        if self._just_started and charged and not quiet:
            # A robot that stands still after launch looks broken, and one early start costs little.
            restrict(self._places != situation.here, "setting off, since mail is likely")

        offers = np.where(allowed, indexes, -np.inf)
        layered = self.policy.method in ("hq", "weighed")
        values = self._sub_behaviours(offers, allowed, situation.here) if layered else {}
        return Decision(int(offers.argmax()), indexes, reason, values)

    def _left_s(self, situation: Situation, scene: Scenes) -> Floats:
        """The time to each place's deadline. Letters may be carried twice as long as they wait."""
        left_s = np.where(scene.waiting[0] > 0, self.max_wait_s - situation.oldest_wait_s, np.inf)
        if scene.carried[0]:
            left_s[self.site.mailbox] = 2 * self.max_wait_s - situation.time + self._empty_handed_at
        return left_s

    def _sub_behaviours(self, offers: Floats, allowed: Flags, here: int) -> dict[str, float]:
        """A sub-behaviour is worth its best errand."""
        single = {"post": self.site.mailbox, "charge": self.site.charger}
        if here not in (-1, self.site.charger):
            single = {name: place for name, place in single.items() if place != here} | {
                "wait": here
            }
        offices = allowed.copy()
        offices[list(single.values())] = False
        values = {"collect": float(offers[offices].max())} if offices.any() else {}
        return values | {name: float(offers[at]) for name, at in single.items() if allowed[at]}
