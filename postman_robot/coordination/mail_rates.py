"""Learning how much mail each office gets, from the bundles that really arrive."""

import numpy as np

from postman_robot.coordination.problem import Problem
from postman_robot.learning.arrays import Flags, Floats

LEVELS = 2 ** (np.arange(-40, 41) / 4)
CHANGE_EVERY_S = 200_000.0
_BATCH_MEMORY, _PERIOD_TOLERANCE, _LATE_PERIODS = 20, 0.05, 1.5
_ONE_AN_HOUR = 1 / 3600


class MailRates:
    """A hidden Markov filter for each office, over multiples of its stated rate of bundles.

    It begins nearly sure of the stated rate and expects a change about every `CHANGE_EVERY_S`. So
    luck hardly moves it, and some fifteen bundles reveal a fivefold rise. An office stated to be
    periodic is timed by its period instead, as long as it keeps one.
    """

    def __init__(self, stated: Problem, now: float) -> None:
        bundles = stated.rates / stated.batches
        self._levels = np.where(bundles > 0, bundles, _ONE_AN_HOUR)[:, None] * LEVELS
        self._levels[:, 0] = 0
        self._after_change = np.exp(-np.abs(np.log(LEVELS)) / 1.2)
        self._after_change[0] = 1  # mail often stops altogether, as at night
        self._after_change /= self._after_change.sum()
        self.beliefs = np.tile(0.05 * self._after_change, (len(bundles), 1))
        self.beliefs[np.arange(len(bundles)), np.where(bundles > 0, len(LEVELS) // 2, 0)] += 0.95
        self.batches = stated.batches.copy()
        self.periods_s = np.where(stated.periodic, 1 / np.maximum(bundles, 1e-12), np.inf)
        self._on_time = stated.periodic.copy()
        self._gaps_s = self.periods_s.copy()
        self._counts = np.zeros(len(bundles))
        self.restart_clock(now)

    def restart_clock(self, now: float) -> None:
        """Take `now` as the present, whatever the time was before."""
        self._updated_at = now
        self._last_bundle_at = np.full(len(self.batches), float(now))
        self._bundle_begun = np.zeros(len(self.batches), bool)

    def observe(self, time: float, office: int, count: int) -> None:
        """Note an arrival. Those at one instant are one bundle."""
        gap_s = time - self._last_bundle_at[office]
        if gap_s == 0 and self._bundle_begun[office]:
            self.batches[office] += count / _BATCH_MEMORY
            return
        self.batches[office] += (count - self.batches[office]) / _BATCH_MEMORY
        self._counts[office] += 1
        self._last_bundle_at[office], self._bundle_begun[office] = time, True
        if (period_s := self.periods_s[office]) < np.inf:
            kept = abs(gap_s - period_s) <= _PERIOD_TOLERANCE * period_s
            repeated = abs(gap_s - self._gaps_s[office]) < _PERIOD_TOLERANCE * gap_s
            if repeated and not kept:
                self.periods_s[office] = gap_s
            self._on_time[office], self._gaps_s[office] = kept or repeated, gap_s

    def update(self, now: float) -> None:
        """Weigh the bundles noted since the last update."""
        elapsed_s, self._updated_at = max(now - self._updated_at, 0), now
        changed = -np.expm1(-elapsed_s / CHANGE_EVERY_S)
        evidence = np.log((1 - changed) * self.beliefs + changed * self._after_change + 1e-300)
        evidence += self._counts[:, None] * np.log(LEVELS) - elapsed_s * self._levels
        evidence[self._counts > 0, 0] = -np.inf
        self.beliefs = np.exp(evidence - evidence.max(1, keepdims=True))
        self.beliefs /= self.beliefs.sum(1, keepdims=True)
        self._counts[:] = 0

    def estimate(self, now: float) -> tuple[Floats, Flags]:
        """Letters a second at each place, and whether they come periodically."""
        periodic = self._on_time & (now - self._last_bundle_at < _LATE_PERIODS * self.periods_s)
        medians = (self.beliefs.cumsum(1) >= 0.5).argmax(1)
        irregular = self._levels[np.arange(len(medians)), medians]
        bundles = np.where(periodic, 1 / self.periods_s, irregular)
        return bundles * self.batches, periodic

    def phases(self, now: float) -> Floats:
        """How much of its period has passed at each periodic office."""
        return np.minimum((now - self._last_bundle_at) / self.periods_s, 1)
