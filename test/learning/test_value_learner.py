import numpy as np
import pytest

from postman_robot.learning.value_learner import (
    NONE,
    Settings,
    evaluate,
    explore,
    finish,
    learn,
    new_learner,
    remember,
)

CELLS = np.eye(3)


def walk_corridor(settings, trials):
    """Action 1 moves on, and earns 0.8 from the last cell. Action 0 gives up for 0.2."""
    rng = np.random.default_rng(0)
    learner, step = new_learner(3, 3, 2, rng), 0
    for _ in range(trials):
        for cell in CELLS:
            action = explore(evaluate(learner, cell, NONE), settings, step, rng.random())
            learn(learner, settings, 0.0, cell, action)
            step += 1
            if action == 0:
                break
        finish(learner, settings, 0.8 if action else 0.2, 0.0)
    return np.array([evaluate(learner, cell, NONE).copy() for cell in CELLS])


@pytest.mark.parametrize("sarsa", [False, True])
@pytest.mark.parametrize("replacing", [False, True])
@pytest.mark.parametrize("temperature", [0.0, 0.5])
def test_every_variant_finds_the_discounted_values(sarsa, replacing, temperature):
    settings = Settings(sarsa, replacing, discount=0.8, temperature=temperature)
    values = walk_corridor(settings, trials=3000)
    assert values[:, 1] == pytest.approx([0.512, 0.64, 0.8], abs=0.03)
    assert (values[:, 0] < 0.3).all()


def test_acting_at_random_q_learns_the_best_policy_and_sarsa_its_own():
    restless = Settings(rate=0.5, discount=1.0, trace_decay=0.0, exploring_steps=10**9)
    assert walk_corridor(restless, 8000)[0, 1] == pytest.approx(0.8, abs=0.06)
    assert walk_corridor(restless._replace(sarsa=True), 8000)[0, 1] == pytest.approx(0.35, abs=0.06)


@pytest.mark.parametrize(
    ("lingering", "step", "epsilon"),
    [(False, 0, 1), (False, 750, 0.5), (False, 9000, 0), (True, 7900, 0.16)],
)
def test_exploration_fades(lingering, step, epsilon):
    settings, values = Settings(lingering=lingering), np.array([1.0, 0.0])
    worse = [explore(values, settings, step, luck) for luck in np.arange(0, 1, 0.002)]
    assert np.mean(worse) == pytest.approx(epsilon / 2, abs=0.005)


def test_a_barred_action_is_not_learned_from():
    learner = new_learner(3, 3, 2, np.random.default_rng(0))
    learner.weights[1, -1] = 5.0  # nearly 1, were it on offer
    for _ in range(50):
        assert evaluate(learner, CELLS[0], 1)[1] == -np.inf
        learn(learner, Settings(discount=0.5), 0.1, CELLS[0], 0)
    assert learner.values[0] == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("elman", [False, True])
def test_only_an_elman_network_depends_on_what_came_before(elman):
    learner = new_learner(3, 2, 2, np.random.default_rng(0), elman)
    fresh = evaluate(learner, CELLS[0], NONE).tolist()
    remember(learner)
    assert (evaluate(learner, CELLS[0], NONE).tolist() != fresh) == elman
    finish(learner, Settings(), 0.0, 0.0)
    assert evaluate(learner, CELLS[0], NONE).tolist() == fresh
