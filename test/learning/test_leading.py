import numpy as np
import pytest

from postman_robot.learning.leading import DOUBT, FOCUS, LOYALTY, SHARPNESS, choose_lead, follow

OPPOSITES = np.array([2, 3, 0, 1])
EAST, UNIFORM = [1.0, 0, 0, 0], [0.25] * 4


def shares(choices, count):
    return np.bincount(choices, minlength=count) / len(choices)


def test_the_chance_to_lead_worked_out_on_paper():
    weights = np.ones((2, 6))
    weights[0, [FOCUS, LOYALTY]] = 2, 4
    behaviours, worths = np.array([0, 0, 1, 1]), np.array([2.0, 1.0, 1.0, -1.0])
    # 2, then 1 * (1 / 2) ** 2 * 4 for the lead, then 1, and nothing for a loss.
    leads = [choose_lead(weights, behaviours, worths, 1, luck) for luck in np.arange(0, 1, 1e-3)]
    assert shares(leads, 4) == pytest.approx([0.5, 0.25, 0.25, 0], abs=0.005)


def actions_taken(behaviours, policies, values, doubt=0.0):
    weights, rng = np.full((2, 6), 10.0), np.random.default_rng(0)
    weights[:, DOUBT], weights[0, SHARPNESS] = doubt, 1.0
    advice = np.array(behaviours), np.array(policies), np.array(values, float)
    return shares([follow(weights, *advice, OPPOSITES, -1, rng)[0] for _ in range(2000)], 4)


def test_a_guard_turns_the_leads_only_action_into_a_sidestep():
    taken = actions_taken([0, 1], [EAST, UNIFORM], [[1, 0, 0, 0], [-3, 0, 0, 0]])
    assert taken == pytest.approx([0, 0.5, 0, 0.5], abs=0.03)


def test_doubt_counts_only_among_rivals():
    assert actions_taken([0], [EAST], [[1, 0, 0, 0]], doubt=1.0)[0] == 1
    torn = actions_taken([0, 0], [EAST] * 2, [[1, 0, 0, 0]] * 2, doubt=1.0)
    assert torn[0] == pytest.approx(0.5, abs=0.04)


def test_with_nothing_to_gain_it_wanders_safely():
    taken = actions_taken([1], [UNIFORM], [[0, -3, 0, 0]])
    assert taken == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3], abs=0.03)
