"""A site as coordination sees it, and its cost, in a form that Numba takes."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from postman_robot.learning.arrays import Flags, Floats
from postman_robot.site import Site

FULL = 100.0
NEARLY_FULL = 95.0  # a worn battery may never read full


class Problem(NamedTuple):
    """Arrays are per place. The battery is in percent; `drain` and `charge` are a second's worth.

    `errand_s[a, b]` is the travel and the handover at b, with the length of a wait on the diagonal.
    `rates` is in letters a second, which come in bundles of `batches`, evenly where `periodic`.
    `charge` is infinite for a battery that is full at once.
    """

    errand_s: Floats
    rates: Floats
    batches: Floats
    periodic: Flags
    mailbox: int
    charger: int
    drain: float
    threshold: float
    charge: float
    carried_weight: float
    battery_weight: float


def handover_s(site: Site) -> Floats:
    """The seconds that the robot stays at each place at the end of an errand."""
    return np.array([site.handover.dwell_s * (p.kind != "charger") for p in site.places], float)


def problem_of(site: Site) -> Problem:
    """Reduce a site to its problem."""
    errand_s = site.travel_s + handover_s(site)
    np.fill_diagonal(errand_s, site.wait_s)
    flows = [place.letters for place in site.places]
    return Problem(
        errand_s,
        np.array([flow.per_second for flow in flows], float),
        np.array([flow.batch for flow in flows], float),
        np.array([flow.every_s is not None for flow in flows]),
        site.mailbox,
        site.charger,
        float(site.battery.drain_percent_per_s),
        float(site.battery.threshold_percent),
        float(site.battery.charge_percent_per_s or math.inf),
        float(site.cost.carried),
        float(site.cost.low_battery),
    )


@njit(cache=True)
def shortfall(margin: float, drain: float, seconds: float) -> float:
    """Percent-seconds below the threshold, summed each second, from `margin` percent above it."""
    if drain <= 0:
        return max(0.0, -margin) * seconds
    above = min(max(np.floor(margin / drain), 0.0), seconds)
    return drain * (seconds * (seconds + 1) - above * (above + 1)) / 2 - margin * (seconds - above)


@njit(cache=True)
def battery_after(
    battery: float, seconds: float, drain: float, charge: float, at_charger: bool, stays: bool
) -> float:
    """The level when an errand ends. A charger that takes time charges only during a wait."""
    if at_charger and (stays or charge == math.inf):
        return min(FULL, battery + charge * seconds)
    return battery - drain * seconds
