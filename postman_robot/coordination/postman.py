"""Running errands, one after another: choose, drive, hand over or charge."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from postman_robot.coordination.dispatcher import Decision, Dispatcher, Situation
from postman_robot.coordination.events import Event
from postman_robot.coordination.gauge import Charge
from postman_robot.coordination.legs import Ending, Legs, Outcome
from postman_robot.coordination.mail import Mail
from postman_robot.coordination.problem import NEARLY_FULL
from postman_robot.site import Site

BETWEEN_PLACES, AT_PLACE_M = -1, 0.4
DOCK_TRIES, RECONSIDER_EVERY_S = 3, 1.0

T = TypeVar("T")
Ticks = Generator[None, None, T]


@dataclass
class Errand:
    """The errand under way. `decision` is None if the operator asked for it."""

    place: int
    decision: Decision | None
    origin: int
    started: float


class Postman:
    """The job is written as a generator that yields until the next tick."""

    def __init__(
        self,
        site: Site,
        dispatcher: Dispatcher,
        mail: Mail,
        legs: Legs,
        on_event: Callable[[Event], None],
    ) -> None:
        self.site, self.mail = site, mail
        self.paused = self.docked = False
        self.phase, self.hold, self.alarm = "starting", "", ""
        self.errand: Errand | None = None
        self.time, self.charge = 0.0, Charge(100.0, "estimate")
        self.position: tuple[float, float] | None = None
        self._dispatcher, self._legs, self._on_event = dispatcher, legs, on_event
        self._here, self._confirmed, self._has_driven = BETWEEN_PLACES, False, False
        self._ordered: int | None = None
        self._job = self._run()

    def tick(
        self, time: float, charge: Charge, position: tuple[float, float] | None, hold: str = ""
    ) -> None:
        """Advance the job. `position` is the best guess, if any; a `hold` is why it must stand."""
        self.time, self.charge, self.position = time, charge, position
        for bundle in self.mail.refresh():
            office = self.site.index(bundle.office)
            self._dispatcher.observe_letters(min(time, bundle.arrived_s), office, bundle.letters)
            self._tell("arrival", office, bundle.letters)
        hold = hold or ("paused" if self.paused and self._ordered is None else "")
        if hold != self.hold:
            self.hold = hold
            if hold:
                self._tell("held", detail=hold)
                self._drop_errand()
        if not hold:
            next(self._job)

    def send_to(self, place: int) -> None:
        """Drop the errand and go to `place`, even while paused."""
        self._drop_errand()
        self._ordered = place

    def set_paused(self, paused: bool) -> None:
        """Stand still from the next tick on, or go on."""
        self.paused = paused
        if paused:
            self._ordered = None

    def confirm(self) -> bool:
        """Confirm the handover that is waiting for it; False if there is none."""
        self._confirmed = self.phase == "awaiting confirmation"
        return self._confirmed

    def _drop_errand(self) -> None:
        self._legs.halt()
        self.phase, self.errand, self._job = "held", None, self._run()

    def _run(self) -> Ticks[None]:
        while True:
            self._locate()
            if self._ordered is not None:
                errand = Errand(self._ordered, None, self._here, self.time)
            else:
                decision = self._dispatcher.choose(self._situation())
                errand = Errand(decision.place, decision, self._here, self.time)
            yield from self._carry_out(errand)
            self.errand, self._ordered = None, None
            if self.time == errand.started or self.paused:
                yield

    def _carry_out(self, errand: Errand) -> Ticks[None]:
        self.errand, outcome = errand, Outcome(Ending.ARRIVED)
        if errand.place == errand.origin:
            self.phase = "charging" if self.docked else "waiting"
            if errand.decision and (errand.place != self.site.charger or self.docked):
                yield from self._wait(self.site.wait_s)
        else:
            reason = errand.decision.reason if errand.decision else "sent by the operator"
            self._tell("errand", errand.place, detail=reason)
            outcome = yield from self._drive(errand)
            if outcome.ending is Ending.ARRIVED:
                self._tell("reached", errand.place, detail=f"{self.time - errand.started:.1f} s")
        seconds = self.time - errand.started
        if outcome.ending is Ending.ARRIVED and errand.place == self.site.charger:
            outcome = yield from self._charge(errand.place)
        elif outcome.ending is Ending.ARRIVED:
            outcome = yield from self._hand_over(errand.place)
            seconds = self.time - errand.started
        if outcome.ending is Ending.DROPPED:
            self._tell("interrupted", errand.place, detail=outcome.reason)
            return
        succeeded = outcome.ending is Ending.ARRIVED
        if not succeeded:
            self._tell("failed", errand.place, detail=outcome.reason)
        self._dispatcher.record(errand.origin, errand.place, seconds, succeeded, self._situation())
        if not succeeded:
            yield from self._wait(1.0)

    def _drive(self, errand: Errand) -> Ticks[Outcome]:
        # Before the first drive, a robot at the charger may be docked without showing it.
        at_charger = self._here == self.site.charger or self.position is None
        if self.docked or (at_charger and not self._has_driven):
            self.phase = "undocking"
            yield from self._set_docked(False)
        limit_s = 60 + 5 * self._situation().travel_s[errand.place]
        self.phase, self._here, self._has_driven = "driving", BETWEEN_PLACES, True
        self._legs.go(self.site.places[errand.place])
        started = considered = self.time
        while (outcome := self._legs.outcome()) is None:
            if self.time - started > limit_s:
                self._legs.halt()
                return Outcome(Ending.FAILED, f"not there after {limit_s:.0f} s")
            if errand.decision and self.time - considered >= RECONSIDER_EVERY_S:
                considered = self.time
                better = self._dispatcher.reconsider(self._situation(), errand.place)
                if better:
                    self._tell("interrupted", errand.place, detail=better.reason)
                    self._tell("errand", better.place, detail=better.reason)
                    errand.place, errand.decision = better.place, better
                    errand.origin, errand.started = BETWEEN_PLACES, self.time
                    return (yield from self._drive(errand))
            yield
        if outcome.ending is Ending.ARRIVED:
            self._here = errand.place
        return outcome

    def _hand_over(self, place: int) -> Ticks[Outcome]:
        rule = self.site.handover
        if self.mail.to_hand_over(place):
            if rule.confirm:
                self.phase, self._confirmed = "awaiting confirmation", False
                if not (yield from self._wait(rule.timeout_s, lambda: self._confirmed)):
                    return Outcome(Ending.FAILED, f"not confirmed within {rule.timeout_s:g} s")
            else:
                self.phase = "handing over"
                yield from self._wait(rule.dwell_s)
            kind = "posted" if place == self.site.mailbox else "collected"
            self._tell(kind, place, self.mail.hand_over(place, self.time))
        return Outcome(Ending.ARRIVED)

    def _charge(self, charger: int) -> Ticks[Outcome]:
        for attempt in range(DOCK_TRIES):
            if self.docked and self._charging():
                break
            if attempt:
                outcome = yield from self._drive(Errand(charger, None, charger, self.time))
                if outcome.ending is not Ending.ARRIVED:
                    return outcome
            self.phase = "docking"
            yield from self._set_docked(True)
            if (yield from self._wait(self.charge.patience_s, self._charging)):
                self._tell("charging", charger)
        if not self._charging():
            self.alarm = f"not charging at the charger after {DOCK_TRIES} tries"
            return Outcome(Ending.FAILED, self.alarm)
        self.phase, self.alarm = "charging", ""
        if self.site.battery.charge_percent_per_s is None:  # the dispatcher counts on a full one
            while self.charge.percent < NEARLY_FULL and self._charging():
                yield
        return Outcome(Ending.ARRIVED)

    def _charging(self) -> bool:
        return self.charge.charging or self.charge.percent >= 99.9

    def _set_docked(self, docked: bool) -> Ticks[None]:
        self._legs.set_docked(docked)
        self.docked = True  # a manoeuvre that is cut short may leave it docked
        while self._legs.docking():
            yield
        self.docked = docked

    def _wait(self, seconds: float, done: Callable[[], bool] = lambda: False) -> Ticks[bool]:
        end = self.time + seconds - 1e-6
        while not done() and self.time < end:
            yield
        return done()

    def _locate(self) -> None:
        """Find the place where the robot stands: it may have been stopped short, or moved."""
        if self.position is None or (self.docked and self._charging()):
            return
        gaps = [math.dist(self.position, place.pose[:2]) for place in self.site.places]
        if self._here == BETWEEN_PLACES or gaps[self._here] > 2 * AT_PLACE_M:
            self._here = int(np.argmin(gaps)) if min(gaps) <= AT_PLACE_M else BETWEEN_PLACES
            self.docked = self._here == self.site.charger and self.charge.charging

    def _situation(self) -> Situation:
        if self._here != BETWEEN_PLACES:
            travel_s = self.site.travel_s[self._here]
        elif self.position:
            travel_s = self.site.travel_s_from(self.position)
        else:  # nothing says where the robot is, so assume the longest way
            travel_s = self.site.travel_s.max(axis=0)
        return Situation(
            time=self.time,
            here=self._here,
            travel_s=travel_s,
            waiting=self.mail.waiting.astype(float),
            oldest_wait_s=self.mail.oldest_wait_s(self.time),
            carried=self.mail.carried,
            battery_percent=self.charge.percent,
        )

    def _tell(
        self, kind: str, place: int | None = None, letters: int = 0, detail: str = ""
    ) -> None:
        name = "" if place is None else self.site.names[place]
        self._on_event(Event(self.time, kind, name, letters, detail))
