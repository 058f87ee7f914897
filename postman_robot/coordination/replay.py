"""Running a dispatcher on the errand model, against a log of the mail."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from postman_robot.coordination.dispatcher import Dispatcher, Situation
from postman_robot.coordination.mail_log import MailLog
from postman_robot.coordination.problem import FULL, problem_of
from postman_robot.simulation.errands import run_errand, start_runs
from postman_robot.site import Site


class Errand(NamedTuple):
    """One errand, at its end. `cost` is summed over its seconds; `battery` is the lowest."""

    time: float
    place: int
    cost: float
    battery: float
    longest_wait_s: float


def replay(
    dispatcher: Dispatcher, mail: MailLog, seconds: float, world: Site | None = None
) -> Iterator[Errand]:
    """The errands that end within `seconds`. The dispatcher learns of each letter as it arrives.

    `world` has the true travel times and battery, if the dispatcher's site has them wrong.
    """
    site = dispatcher.site
    problem = problem_of(world or site)
    problem = problem._replace(rates=np.zeros_like(problem.rates))
    runs = start_runs(problem, 1, 0)
    waiting, oldest_at = runs.waiting[0], np.full(len(site.places), np.inf)
    arrivals = zip(*(column.tolist() for column in mail), strict=True)
    arrival = next(arrivals, None)

    def situation() -> Situation:
        now, here = float(runs.time[0]), int(runs.here[0])
        ages_s, carried = np.maximum(now - oldest_at, 0), int(runs.carried[0])
        level = float(runs.battery[0])
        return Situation(now, here, site.travel_s[here], waiting.copy(), ages_s, carried, level)

    now = situation()
    while True:
        place = dispatcher.choose(now).place
        took_s = float(problem.errand_s[now.here, place])
        if (end := now.time + took_s) > seconds:
            return
        too_early = 0.0  # the model counts these letters from the start of the errand
        while arrival and arrival[0] <= end:
            time, office, count = arrival
            dispatcher.observe_letters(time, office, count)
            if count and not waiting[office]:
                oldest_at[office] = time
            waiting[office] += count
            too_early += count * max(time - now.time - 1, 0)
            arrival = next(arrivals, None)
        cost = run_errand(problem, runs, 0, place)[1] - too_early
        longest_wait_s, oldest_at[place] = max(end - oldest_at.min(), 0), np.inf
        docked = place == now.here == site.charger
        lowest = now.battery_percent - problem.drain * took_s * (not docked)
        origin, now = now.here, situation()
        dispatcher.record(origin, place, took_s, True, now)
        yield Errand(end, place, cost, lowest, float(longest_wait_s))


def summarise(errands: Sequence[Errand]) -> dict[str, float]:
    """The mean cost a second up to the last errand, and the worst that happened."""
    seconds = errands[-1].time if errands else 0.0
    return {
        "cost": round(sum(errand.cost for errand in errands) / (seconds or 1), 3),
        "seconds": seconds,
        "errands": len(errands),
        "min_battery_percent": round(min((e.battery for e in errands), default=FULL), 1),
        "longest_wait_s": round(max((e.longest_wait_s for e in errands), default=0.0), 1),
    }
