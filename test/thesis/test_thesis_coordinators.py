from dataclasses import replace

import numpy as np
import pytest

from postman_robot.learning.specification import Constraint
from postman_robot.learning.value_learner import Settings
from postman_robot.site import config_path, load_site
from postman_robot.thesis.behaviours import postman
from postman_robot.thesis.coordinators import METHODS, Task, flat_q, hand_coded, three_level_q
from postman_robot.thesis.experiments import thesis_task
from postman_robot.thesis.world import COST, DURATION, PLACE

TASK = thesis_task("poisson", 20_000, Settings())


def late_cost(record):
    return record[-5000:, COST].sum() / record[-5000:, DURATION].sum()


def late_share(record, place):
    return np.mean(record[-5000:, PLACE] == place)


@pytest.mark.parametrize("method", [flat_q, three_level_q])
def test_q_learning_beats_the_hand_coded_rule(method):
    costs = [late_cost(method(TASK, seed)) for seed in (1, 2, 3)]
    assert np.median(costs) < 0.92 * late_cost(hand_coded(TASK, 1))


@pytest.mark.parametrize("name", ["rbi_full", "rbi_reduced"])
def test_rbi_learns_without_an_exploring_phase(name):
    record = METHODS[name](TASK, 1)
    assert late_cost(record) < 0.85 * late_cost(record[:1000])


@pytest.mark.parametrize("name", METHODS)
def test_a_seed_gives_one_run_and_the_robot_never_waits(name):
    short = replace(TASK, decisions=500)
    record = METHODS[name](short, 1)
    assert np.array_equal(record, METHODS[name](short, 1))
    assert not np.array_equal(record, METHODS[name](short, 2))
    assert name == "hand_coded" or np.diff(record[:, PLACE]).all()


def test_a_new_cost_changes_what_is_learned():
    small_tray = Constraint("carried", penalty=2.0, at_most=10, errand="mailbox")
    careful = replace(TASK, postman=TASK.postman.adding(small_tray))
    mailbox = TASK.site.mailbox
    assert late_share(flat_q(careful, 1), mailbox) > late_share(flat_q(TASK, 1), mailbox) + 0.05


def test_a_new_errand_is_served_by_every_method(tmp_path):
    text = config_path("sites", "thesis-test-bed-poisson.yaml").read_text()
    text = text.replace("places:\n", "places:\n  lab: {kind: office, letters: {per_hour: 200}}\n")
    ways = "  lab: {office1: 20, office2: 30, office3: 55, mailbox: 30, charger: 35}\n"
    (tmp_path / "site.yaml").write_text(text.replace("travel_s:\n", "travel_s:\n" + ways))
    site = load_site(tmp_path / "site.yaml")
    task = Task(site, postman(site), decisions=20_000)
    for method in METHODS.values():
        assert late_share(method(task, 1), site.index("lab")) > 0.08
    assert late_cost(flat_q(task, 1)) < late_cost(hand_coded(task, 1))
