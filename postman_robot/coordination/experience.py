"""What the robot has learned about its site: mail rates, travel times and battery drain."""

import math
from pathlib import Path
from typing import TypeVar

import numpy as np

from postman_robot.coordination.mail_rates import MailRates
from postman_robot.coordination.problem import Problem, handover_s, problem_of
from postman_robot.learning.arrays import Floats
from postman_robot.learning.policy_file import PolicyError, load_policy, save_policy
from postman_robot.site import Site

Ways = TypeVar("Ways", float, Floats)

KIND = "coordinator state"
_PACE_MEMORY, _WAY_MEMORY, _WAY_DOUBT = 50, 10, 2  # in errands
_WAY_FADES_S = 86_400.0  # a way that was slow once gets another chance
_MOST_SURPRISE = math.log(2)
_DRAIN_MEMORY_PERCENT, _DRAIN_PRIOR_PERCENT, _GAUGE_NOISE_PERCENT = 100.0, 5.0, 2.0


class Experience:
    """Estimates that start from the site file and follow what happens.

    A way's time is the stated one, times the robot's pace on all ways, times that way's own factor.
    """

    def __init__(self, site: Site) -> None:
        self._names, self._handover_s = site.names, handover_s(site)
        self.stated = problem_of(site)
        self._travel_s = np.maximum(site.travel_s, 0.5)
        self.mail = MailRates(self.stated, 0.0)
        self._pace = self._paced = 0.0  # the log of taken over stated time, from so many errands
        self._way_logs, self._way_counts = np.zeros((2, *site.travel_s.shape))
        stated_s = _DRAIN_PRIOR_PERCENT / max(self.stated.drain, 1e-3)
        self._drained, self._drained_s = self.stated.drain * stated_s, stated_s

    def observe_trip(self, origin: int, place: int, seconds: float) -> None:
        """Note how long an errand took, with its handover if there was one."""
        way, back = (origin, place), (place, origin)
        log, count = self._way_logs.item(way), self._way_counts.item(way)
        known, stated_s = self._way_log(log, count), self._travel_s.item(way)
        if seconds > stated_s * math.exp(known) + self._handover_s[place] / 2:
            seconds -= self._handover_s[place]
        taken = math.log(max(seconds, 0.5) / stated_s)
        taken = min(max(taken, known - _MOST_SURPRISE), known + _MOST_SURPRISE)
        self._paced = min(self._paced + 1, _PACE_MEMORY)
        self._pace += (taken - self._pace) / (self._paced + _WAY_DOUBT)
        count = self._way_counts[way] = self._way_counts[back] = min(count + 1, _WAY_MEMORY)
        self._way_logs[way] = self._way_logs[back] = log + (taken - log) / count

    def observe_drain(self, percent: float, seconds: float) -> None:
        """Note the fall of the battery over a time away from the charger."""
        if percent > -_GAUGE_NOISE_PERCENT:  # a real rise means that somebody charged it
            used = max(percent, self.drain * seconds)
            kept = math.exp(-used / _DRAIN_MEMORY_PERCENT)
            self._drained = kept * self._drained + percent
            self._drained_s = kept * self._drained_s + seconds

    def let_pass(self, now: float, seconds: float) -> None:
        """Bring the estimates up to `now`, `seconds` after the last time."""
        self.mail.update(now)
        self._way_counts *= math.exp(-seconds / _WAY_FADES_S)

    @property
    def drain(self) -> float:
        """Percent a second."""
        return max(self._drained / self._drained_s, 0.0)

    def errand_s_from(self, travel_s: Floats) -> Floats:
        """The length of each errand, from the map's estimate of the ways from some point."""
        return travel_s * math.exp(self._pace) + self._handover_s

    def problem(self, now: float) -> Problem:
        """The site as it now seems."""
        errand_s = self._travel_s * np.exp(self._way_log(self._way_logs, self._way_counts))
        errand_s += self._handover_s
        np.fill_diagonal(errand_s, self.stated.errand_s[0, 0])
        rates, periodic = self.mail.estimate(now)
        return self.stated._replace(
            errand_s=errand_s,
            rates=rates,
            batches=self.mail.batches.copy(),
            periodic=periodic,
            drain=self.drain,
        )

    def save(self, path: str | Path) -> None:
        """Write everything learned, with what the site stated. It holds no clock time."""
        ways = np.nonzero(self._way_counts)
        arrays = {
            "stated_mail": self._stated_mail(),
            "beliefs": self.mail.beliefs.astype(np.float32),
            "batches": self.mail.batches,
            "periods_s": self.mail.periods_s,
            "ways": np.array(ways),
            "way_stated_s": self._travel_s[ways],
            "way_logs": self._way_logs[ways],
            "way_counts": self._way_counts[ways],
            "pace": np.array([self._pace, self._paced]),
            "drained": np.array([self._drained, self._drained_s]),
        }
        save_policy(path, KIND, arrays, {"places": self._names, "drain": self.stated.drain})

    def resume(self, path: str | Path) -> None:
        """Take up a saved state, except where the site file has since said something else."""
        file = load_policy(path, KIND)
        saved, index = file.arrays, {name: i for i, name in enumerate(self._names)}
        try:
            now_at = np.array([index.get(name, -1) for name in file.metadata["places"]])
            same = (now_at >= 0) & (saved["stated_mail"] == self._stated_mail()[now_at]).all(1)
            for name in ("beliefs", "batches", "periods_s"):
                getattr(self.mail, name)[now_at[same]] = saved[name][same]
            a, b = now_at[saved["ways"]]
            same = (a >= 0) & (b >= 0) & (saved["way_stated_s"] == self._travel_s[a, b])
            self._way_logs[a[same], b[same]] = saved["way_logs"][same]
            self._way_counts[a[same], b[same]] = saved["way_counts"][same]
            if same.any():
                self._pace, self._paced = map(float, saved["pace"])
            if file.metadata["drain"] == self.stated.drain:
                self._drained, self._drained_s = map(float, saved["drained"])
        except (IndexError, KeyError, TypeError, ValueError):
            raise PolicyError(path, "this saved state is damaged; delete it") from None

    def _stated_mail(self) -> Floats:
        return np.column_stack((self.stated.rates, self.stated.batches, self.stated.periodic))

    def _way_log(self, logs: Ways, counts: Ways) -> Ways:
        """A way that has been driven little is taken to go at the usual pace."""
        return self._pace + (logs - self._pace) * counts / (counts + _WAY_DOUBT)
