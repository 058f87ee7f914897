import numpy as np
import pytest
from errand_sites import CHARGER, MAILBOX, PERIODIC, mail_of, site_with

from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.coordination.heuristic import hand_coded_errand
from postman_robot.coordination.problem import problem_of
from postman_robot.coordination.replay import replay, summarise


@pytest.mark.parametrize(
    ("carried", "battery", "charge", "place"),
    [
        (5, 60, None, 1),
        (6, 60, None, MAILBOX),
        (6, 59, None, CHARGER),
        (6, 80, 0.5, CHARGER),
        (0, 99, 0.5, 1),
    ],
)
def test_the_rule(carried, battery, charge, place):
    problem, waiting = problem_of(site_with(charge=charge)), np.array([2.0, 5, 5, 0, 0])
    assert hand_coded_errand(problem, CHARGER, waiting, float(carried), float(battery)) == place


def test_its_cost_on_the_thesis_periodic_mail():
    site = site_with(PERIODIC)
    errands = list(replay(Dispatcher(site, "heuristic"), mail_of(site, 100_000), 100_000))
    assert summarise(errands)["cost"] == pytest.approx(20.59, abs=0.1)
