import numpy as np
import pytest

from postman_robot.learning.actor_critic import blank_tables, improve


def test_a_run_that_ends_is_not_credited_with_what_follows():
    for percepts, expected in (([0], 1.0), ([0, 1], 1.0 + 0.5 * 4)):
        tables = blank_tables(2, 2)
        tables.values[1] = 4.0
        improve(tables, np.array(percepts), np.array([1]), np.array([1.0]), 0.5, 1.0)
        assert tables.values[0].tolist() == [0, expected]
        assert tables.policy[0, 1] > 0.5


def test_it_finds_the_stochastic_policy_that_a_blind_agent_needs():
    # Two states that look alike. Each pays for its own action, which leads to the other.
    rng, tables = np.random.default_rng(0), blank_tables(1, 2)
    tables.policy[0] = 0.9, 0.1
    for run in range(300):
        actions = (rng.random(101) < tables.policy[0, 1]).astype(np.int64)
        rewards = (actions[1:] != actions[:-1]).astype(float)
        improve(tables, np.zeros(101, np.int64), actions[1:], rewards, 0.5, 0.2 * (1 - run / 300))
    assert tables.policy[0] == pytest.approx([0.5, 0.5], abs=0.06)
