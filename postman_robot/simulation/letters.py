"""Simulated mail: periodic, Poisson and bundled."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from postman_robot.site import Site

WINDOW_S = 600


class Arrival(NamedTuple):
    """A bundle of letters that reaches an office."""

    time: float
    place: int
    letters: int


def draw_letters(
    site: Site, start_s: float, end_s: float, rng: np.random.Generator
) -> list[Arrival]:
    """Draw the mail that arrives after `start_s` and up to `end_s`, in order of time."""
    arrivals = []
    for office in site.offices:
        flow = site.places[office].letters
        if flow.every_s:
            first, last = (math.floor(time / flow.every_s) for time in (start_s, end_s))
            times = np.arange(first + 1, last + 1) * flow.every_s
        else:
            bundles = rng.poisson(flow.per_second / flow.batch * (end_s - start_s))
            times = rng.uniform(start_s, end_s, bundles)
        arrivals += [Arrival(time, office, flow.batch) for time in times.tolist()]
    return sorted(arrivals)


class LetterStream:
    """Endless mail from `start_s` on. It depends on the seed alone, not on when it is asked for."""

    def __init__(self, site: Site, seed: int, start_s: float = 0.0) -> None:
        self._site, self._seed, self._start_s = site, seed, start_s
        self._window = int(start_s // WINDOW_S)
        self._drawn: deque[Arrival] = deque()

    def until(self, time: float) -> list[Arrival]:
        """Return the arrivals up to `time` that have not been returned yet."""
        while (begin := self._window * WINDOW_S) < time:
            rng = np.random.default_rng([self._seed, self._window])
            drawn = draw_letters(self._site, begin, begin + WINDOW_S, rng)
            self._drawn.extend(arrival for arrival in drawn if arrival.time > self._start_s)
            self._window += 1
        due = []
        while self._drawn and self._drawn[0].time <= time:
            due.append(self._drawn.popleft())
        return due
