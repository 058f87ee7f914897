"""The cheapest order in which to collect a few offices' letters and post them."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from postman_robot.learning.arrays import Floats

STOPS = 6  # the work doubles with each


@njit(cache=True, fastmath=True)
def plan_routes(
    apart: Floats, letters: Floats, carried_rate: float, weight: float, plans: NDArray[np.float64]
) -> None:
    """Fill `plans` by dynamic programming over the sets of stops (Held and Karp).

    `apart[a, b]` is the time from stop a to stop b; stop `len(letters)` is the mailbox. A letter
    costs 1 while it waits and `weight` while carried, and those already carried `carried_rate`.
    `plans[left, a]` is the cost and the duration of going from a through the bit set `left` and on
    to the mailbox, and the cost a second while `left` remains.
    """
    stops = len(letters)
    all_carried = carried_rate
    for stop in range(stops):
        all_carried += weight * letters[stop]
    for left in range(1 << stops):
        rate = all_carried
        for stop in range(stops):
            rate += (1 - weight) * letters[stop] * (left >> stop & 1)
        for start in range(stops + 1):
            if left >> start & 1:
                continue
            duration = apart[start, stops]
            cost = np.float64(1e30) if left else rate * duration
            for stop in range(stops):
                if left >> stop & 1:
                    rest = left ^ (1 << stop)
                    through = rate * apart[start, stop] + plans[rest, stop, 0]
                    if through < cost:
                        cost, duration = through, apart[start, stop] + plans[rest, stop, 1]
            plans[left, start, 0], plans[left, start, 1] = cost, duration
            plans[left, start, 2] = rate
