"""When to try again a place that could not be reached."""

import numpy as np

from postman_robot.learning.arrays import Flags

FIRST_PAUSE_S, LONGEST_PAUSE_S = 30.0, 1800.0


class Retries:
    """Each failure in a row doubles the pause, which is at least twice the time that it wasted."""

    def __init__(self, places: int, charger: int) -> None:
        self._pauses_s, self._resume_at = np.zeros(places), np.full(places, -np.inf)
        self._longest_s = np.full(places, LONGEST_PAUSE_S)
        self._longest_s[charger] = FIRST_PAUSE_S

    def note(self, now: float, place: int, seconds: float, succeeded: bool) -> None:
        """Note how an errand that took `seconds` ended."""
        pause_s = max(FIRST_PAUSE_S, 2 * self._pauses_s[place], 2 * seconds)
        self._pauses_s[place] = 0 if succeeded else min(pause_s, self._longest_s[place])
        self._resume_at[place] = now + self._pauses_s[place]

    def ready(self, now: float) -> Flags:
        """The places that may be tried."""
        return self._resume_at <= now
