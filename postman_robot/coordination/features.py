"""One row of numbers per errand: what it gains, whom it delays and where it leaves the robot.

Times are in typical trips and letters in shares of the present load, so that one network serves
sites of any size and any traffic.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from postman_robot.coordination.problem import FULL, Problem, battery_after, shortfall
from postman_robot.coordination.routes import STOPS, plan_routes
from postman_robot.coordination.scenes import Scenes, Survey
from postman_robot.learning.arrays import Floats, Ints

SHARED_FEATURES = 44
FEATURES_PER_PLACE = 5
_USUAL_LOADS = 1.5  # about what a site costs a second; taking it off keeps learned values small
_WEAR = 0.01  # what driving costs, in typical loads, so that an idle robot stands still

Rows = NDArray[np.float32]


class Errands(NamedTuple):
    """`rows[scene, place]` describes an errand, and `costs` is what it adds while it lasts.

    `loads[scene]` is the number of letters that counts as 1 in that scene's rows.
    """

    rows: Rows
    costs: Floats
    loads: Floats


def describe(problem: Problem, survey: Survey, scenes: Scenes, width: int) -> Errands:
    """Describe every errand of every scene. Rows wider than `SHARED_FEATURES` name the places."""
    count, places = scenes.waiting.shape
    errands = Errands(
        np.zeros((count, places, width), np.float32), np.empty((count, places)), np.empty(count)
    )
    _describe(problem, survey, scenes, errands)
    return errands


@njit(cache=True, fastmath={"contract", "arcp", "nsz", "reassoc"}, error_model="numpy", nogil=True)
def _describe(problem: Problem, survey: Survey, scenes: Scenes, errands: Errands) -> None:
    places = len(problem.rates)
    mailbox, charger, weight = problem.mailbox, problem.charger, problem.carried_weight
    trip_s, to = survey.trip_s, survey.trips_to
    flow = 1e-12
    for place in range(places):
        flow += problem.rates[place]
    stops, letters = np.empty(STOPS + 1, np.int64), np.empty(STOPS + 1)
    apart, plans = np.empty((STOPS + 1, STOPS + 1)), np.empty((1 << STOPS, STOPS + 1, 3))
    pulls, routes = np.empty((3, places), np.float32), np.empty((3, places))

    for scene in range(len(scenes.here)):
        waiting, errand_s = scenes.waiting[scene], scenes.errand_s[scene]
        here, battery, phases = scenes.here[scene], scenes.battery[scene], scenes.phases[scene]
        total = pending = offices = 0.0
        for place in range(places):
            total += waiting[place]
            offices += waiting[place] > 0
            pending += phases[place] * problem.batches[place]
        held = weight * scenes.carried[scene]
        load = errands.loads[scene] = total + held + survey.letters

        count = _choose_stops(waiting, errand_s, trip_s, stops, letters)
        stops[count] = mailbox
        for a in range(count + 1):
            for b in range(count + 1):
                apart[a, b] = to[stops[b], stops[a]]
        plan_routes(apart, letters[:count], held, weight, plans)
        _price_routes(to, stops[: count + 1], letters, held, weight, plans, routes)
        routes[0, mailbox] = routes[1, mailbox]
        _measure_pulls(to, waiting, load, pulls)
        rate = plans[(1 << count) - 1, count, 2]
        best_route, best_yield, mean_way = 1e30, 1e-9, 0.0
        for place in range(places):
            trips = errand_s[place] / trip_s
            best_route = min(best_route, rate * trips + min(routes[0, place], routes[1, place]))
            best_yield = max(best_yield, waiting[place] / (trips + 0.2))
            mean_way += waiting[place] * trips * (place != here) / load

        for place in range(places):
            row, seconds = errands.rows[scene, place], errand_s[place]
            trips, stays = seconds / trip_s, place == here
            coming = problem.rates[place] * seconds
            missed = 0.0
            if problem.periodic[place]:
                batch = problem.batches[place]
                due = phases[place] * batch + coming
                coming = batch * np.floor(due / batch + 1e-6)
                missed = due - coming
            pickup = waiting[place] + coming
            held_after = 0.0 if place == mailbox else held + weight * pickup
            gain = held if place == mailbox else (1 - weight) * pickup

            # The errand itself, and what it gains.
            row[0] = 1.0
            row[1] = place == mailbox
            row[2] = place == charger
            row[3] = stays
            row[4] = waiting[place] > 0
            row[5] = min(trips, 5.0) - 1
            row[6] = 2 * _squash(3 * trips) - 1
            row[7] = 3 * waiting[place] / load
            row[8] = 3 * _squash(coming / load)
            row[9] = 3 * missed / load
            row[10] = 3 * _squash(gain / load / (trips + 0.1))
            row[11] = waiting[place] / (trips + 0.2) / best_yield
            row[12] = 3 * _squash(3 * problem.rates[place] / flow)

            # Where it leaves the robot, and how far it strays from the other errands.
            row[13] = 2 * _squash(held_after / load)
            row[14] = 2 * (total - waiting[place]) / load
            row[15] = 2 * _squash((flow * seconds + pending - coming) / load)
            row[16] = min(to[mailbox, place], 5.0) - 1
            row[17] = min(to[charger, place], 5.0) - 1
            row[18] = 3 * (min(survey.remoteness[place], 4.0) - 1)
            row[19] = 3 * survey.busyness[place] - 1
            row[20] = 2 * _squash(held_after / load * to[mailbox, place])
            row[21] = min(pulls[0, place], 5.0)
            row[22] = 3 * pulls[1, place]
            row[23] = 3 * pulls[2, place]
            row[24] = 3 * _squash(pulls[0, place] + trips * total / load - mean_way)
            row[25] = 2 * _squash(2 * (trips + to[mailbox, place] - errand_s[mailbox] / trip_s))
            row[26] = 2 * _squash(2 * (trips + to[charger, place] - errand_s[charger] / trip_s))

            # The best route for the known letters that begins with it.
            collect_first, post_first = routes[0, place], routes[1, place]
            regret = (rate * trips + min(collect_first, post_first) - best_route) / load
            row[27] = min(min(collect_first, post_first) / load, 8.0) - 1
            row[28] = 2 * _squash(2 * (post_first - collect_first) / load)
            row[29] = min(routes[2, place], 10.0) / 2 - 1
            row[30] = min(regret, 4.0)
            row[31] = 2 * _squash(8 * regret) - 1

            # The battery.
            docked = place == charger and stays and problem.charge < np.inf
            drain = 0.0 if docked else problem.drain
            after = battery_after(battery, seconds, drain, problem.charge, place == charger, stays)
            margin, per_trip = after - problem.threshold, problem.drain * trip_s + 1e-9
            price = problem.battery_weight / load
            way_back = shortfall(margin, problem.drain, to[charger, place] * trip_s)
            row[32] = 2 * after / FULL - 1
            row[33] = 2 * _squash(margin / per_trip / 3)
            row[34] = 2 * _squash((after / per_trip - to[charger, place]) / 6) - 1
            row[35] = 3 * _squash(price * max(0.0, -margin))
            row[36] = 3 * _squash(price * way_back / trip_s)
            row[37] = 3 * _squash(price * max(0.0, problem.threshold - battery))
            row[38] = 2 * _squash(2 * price * per_trip)
            row[39] = 2 * _squash(problem.drain / problem.charge * 5)

            # The site and the scene as a whole.
            row[40] = 2 * _squash(flow * trip_s / load * 2) - 1
            row[41] = 2 * survey.letters / load - 1
            row[42] = 2 * _squash(offices / 4) - 1
            row[43] = 4 * _squash(weight) - 4 / 3

            # Counting the part of a periodic bundle that is "on its way" shifts every policy's cost
            # alike, and makes the expected cost exact.
            cost = total + pending + held + flow * seconds / 2
            cost += survey.letters * (_WEAR * (not stays) - _USUAL_LOADS)
            low = shortfall(battery - problem.threshold, drain, seconds)
            errands.costs[scene, place] = cost * seconds + problem.battery_weight * low

            if len(row) > SHARED_FEATURES:
                for other in range(places):
                    at = SHARED_FEATURES + FEATURES_PER_PLACE * other
                    due = phases[other] * problem.batches[other] + problem.rates[other] * seconds
                    row[at], row[at + 1] = other == place, other == here
                    row[at + 2] = 3 * _squash((waiting[other] + due) / load) * (other != place)
                    if problem.periodic[other]:
                        angle = 2 * np.pi * due / problem.batches[other]
                        row[at + 3], row[at + 4] = np.sin(angle), np.cos(angle)


@njit(cache=True, error_model="numpy")
def _squash(value: float) -> float:
    return value / (1 + abs(value))


@njit(cache=True, error_model="numpy")
def _choose_stops(
    waiting: Floats, errand_s: Floats, trip_s: float, stops: Ints, letters: Floats
) -> int:
    """Put the offices with the most letters for their distance in `stops`, and count them."""
    count = 0
    for place in range(len(waiting)):
        if waiting[place] > 0:
            slot, worth = count, waiting[place] / (errand_s[place] + trip_s / 2)
            while slot and worth * (errand_s[stops[slot - 1]] + trip_s / 2) > letters[slot - 1]:
                stops[slot], letters[slot] = stops[slot - 1], letters[slot - 1]
                slot -= 1
            stops[slot], letters[slot] = place, waiting[place]
            count = min(count + 1, STOPS)
    return count


@njit(cache=True, fastmath=True)
def _price_routes(
    to: Rows, stops: Ints, letters: Floats, held: float, weight: float, plans: Floats, out: Floats
) -> None:
    """From each place: the cost of collecting first, that of posting first, and the duration."""
    count = len(stops) - 1
    every, mailbox = (1 << count) - 1, stops[count]
    rate = plans[every, count, 2]
    after_posting = plans[every, count, 0] - held * plans[every, count, 1]
    for place in range(len(to)):
        out[1, place] = rate * to[mailbox, place] + after_posting
        out[0, place] = 1e30 if count else out[1, place]
        out[2, place] = to[mailbox, place]
    for stop in range(count):
        rest = every ^ (1 << stop)
        for place in range(len(to)):
            cost = rate * to[stops[stop], place] + plans[rest, stop, 0]
            if cost < out[0, place]:
                out[0, place], out[2, place] = cost, to[stops[stop], place] + plans[rest, stop, 1]
    for stop in range(count):
        rest, place = every ^ (1 << stop), stops[stop]
        posted = held + weight * letters[stop]
        out[0, place], out[2, place] = plans[rest, stop, 0], plans[rest, stop, 1]
        out[1, place] = plans[rest, stop, 2] * to[mailbox, place] + plans[rest, count, 0]
        out[1, place] -= posted * plans[rest, count, 1]


@njit(cache=True, fastmath=True, error_model="numpy")
def _measure_pulls(to: Rows, waiting: Floats, load: float, out: Rows) -> None:
    """From each place: the way to the other offices' letters, those near, and the best pile."""
    for place in range(len(to)):
        out[0, place] = out[1, place] = out[2, place] = 0
    for office in range(len(to)):
        if waiting[office] > 0:
            share = np.float32(waiting[office] / load)
            for place in range(len(to)):
                way = to[office, place]
                near = share * np.float32(place != office) / (np.float32(1) + 4 * way * way)
                out[0, place] += share * way
                out[1, place] += near
                out[2, place] = max(out[2, place], near)
