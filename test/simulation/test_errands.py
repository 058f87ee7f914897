import numpy as np
import pytest
from errand_sites import BUNDLES, CHARGER, MAILBOX, NO_MAIL, PERIODIC, site_with

from postman_robot.coordination.problem import problem_of
from postman_robot.simulation.errands import run_errand, run_errands, start_runs


def test_the_cost_is_that_of_counting_second_by_second():
    problem = problem_of(site_with(PERIODIC))
    runs = start_runs(problem, 1, 0)
    waiting, carried, battery, now = np.zeros(5), 0.0, 100.0, 0
    for place in np.random.default_rng(0).integers(5, size=200):
        seconds, cost = run_errand(problem, runs, 0, place)
        expected = 0.0
        for _ in range(int(seconds)):
            now, battery = now + 1, battery - 0.25
            waiting[:3] += now % np.array([40, 30, 20]) == 0
            expected += waiting.sum() + 0.5 * carried + 0.2 * max(0, 60 - battery)
        carried, waiting[place] = (carried + waiting[place]) * (place != MAILBOX), 0
        battery = 100.0 if place == CHARGER else battery
        assert cost == pytest.approx(expected)


def test_a_seed_gives_the_same_mail_at_the_stated_rates_whatever_the_robot_does():
    problem = problem_of(site_with(BUNDLES, travel_s=np.full((5, 5), 1000), wait_s=500))
    idle, busy = start_runs(problem, 100, 7), start_runs(problem, 100, 7)
    for turn in range(40):
        run_errands(problem, idle, np.full(100, CHARGER))
        if turn < 20:
            run_errands(problem, busy, np.full(100, (MAILBOX, CHARGER)[turn % 2]))
    assert (idle.waiting == busy.waiting).all()
    assert idle.waiting.mean(0) / 20_000 == pytest.approx(problem.rates, rel=0.05)
    assert idle.waiting[:, 0].var() / 20**2 == pytest.approx(30, rel=0.35)


def test_a_slow_charger_charges_only_during_a_wait():
    problem = problem_of(site_with(NO_MAIL, charge=0.5))
    runs, levels = start_runs(problem, 1, 0), []
    for place in (0, CHARGER, CHARGER):
        run_errand(problem, runs, 0, place)
        levels.append(runs.battery[0])
    assert levels == [90, 80, 85]
