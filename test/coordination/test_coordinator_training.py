import numpy as np
import pytest
from errand_sites import BUNDLES, site_with

from postman_robot.coordination import training
from postman_robot.coordination.ground import mean_cost
from postman_robot.coordination.networks import NetworkPolicy
from postman_robot.coordination.policies import policy_for
from postman_robot.coordination.problem import problem_of
from postman_robot.coordination.training import policy_slopes, train_shared, tune

SITE = site_with(BUNDLES)
PROBLEM = problem_of(SITE)
HEURISTIC_COST = 17.0


@pytest.mark.parametrize("method", ["rbi", "hq"])
def test_learning_from_nothing_beats_the_heuristic(method, monkeypatch):
    monkeypatch.setattr(training, "_TUNING", training._SHARED)
    untrained = NetworkPolicy.untrained(method, np.random.default_rng(0))
    tuned = tune(untrained, PROBLEM, seed=1, decisions=160_000)
    assert tuned.cost < 0.95 * HEURISTIC_COST < tuned.shared_cost


def test_training_that_goes_wrong_returns_the_shared_policy(monkeypatch):
    monkeypatch.setitem(training._TUNING, "rbi", training.Schedule(-1.0, 0, 0.01, 0.01))
    shared = policy_for(SITE, "rbi")
    before = mean_cost(PROBLEM, shared.rank, 2, 5000, 0)
    assert tune(shared, PROBLEM, seed=1, decisions=20_000).policy is shared
    assert mean_cost(PROBLEM, shared.rank, 2, 5000, 0) == before


def test_a_seed_gives_one_shared_policy():
    first, again, other = (train_shared("rbi", seed, 4096).actor[-1] for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


def test_the_policy_gradient_on_paper():
    logits, allowed = np.log([[1, 3, 9]], dtype=np.float32), np.array([[True, True, False]])
    slopes = policy_slopes(logits, allowed, np.array([[2.0, 0, 50]]), heat=0)
    assert slopes[0] == pytest.approx([0.375, -0.375, 0])
    assert policy_slopes(logits, allowed, np.zeros((1, 3)), heat=1)[0, 0] > 0
