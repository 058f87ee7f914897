import numpy as np
import pytest

from postman_robot.learning.weighing import BasicBehaviour, mix, mix_gradient, split_scene


def random_advice(seed, configurations=6, actions=4):
    rng = np.random.default_rng(seed)
    return (
        rng.normal(size=3),
        rng.integers(3, size=configurations),
        rng.dirichlet(np.ones(actions), configurations),
        rng.normal(size=(configurations, actions)),
    )


def test_the_papers_scene_splits_into_its_three_configurations():
    behaviours, members = split_scene([("hole",), ("tile", "hole")], ["tile", "hole", "tile"])
    assert behaviours.tolist() == [0, 1, 1]
    assert members.tolist() == [[1, -1], [0, 1], [2, 1]]


def test_an_object_is_not_paired_with_itself():
    assert split_scene([("tile", "tile")], ["tile", "tile"])[1].tolist() == [[0, 1], [1, 0]]
    assert len(split_scene([("tile", "tile")], ["tile"])[0]) == 0


def test_mix_worked_out_on_paper():
    policies = np.array([[1.0, 0.0], [0.5, 0.5]])
    values = np.array([[1.0, 0.5], [0.0, -3.0]])
    # Shares are 2 * 1 and 1 * 3.
    mixed = mix(np.log([2.0, 1.0]), np.array([0, 1]), policies, values)
    assert mixed == pytest.approx([0.7, 0.3])


@pytest.mark.parametrize("scale", [0.0, 1.0, 1e4])
def test_mix_is_a_distribution_for_extreme_weights_and_values(scale):
    for seed in range(20):
        weights, behaviours, policies, values = random_advice(seed, configurations=seed % 4)
        mixed = mix(weights * scale, behaviours, policies, values * scale)
        assert mixed.min() >= 0
        assert mixed.sum() == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_gradient_matches_finite_differences(seed):
    weights, *advice = random_advice(seed)
    slopes = [
        np.log(mix(weights + h, *advice)[2] / mix(weights - h, *advice)[2]) / 2e-6
        for h in 1e-6 * np.eye(3)
    ]
    assert mix_gradient(weights, *advice, 2) == pytest.approx(slopes, abs=1e-6)


def test_noise_moves_the_policy_toward_uniform():
    behaviour = BasicBehaviour(("hole",), np.array([[1.0, 0.0]]), np.zeros((1, 2)))
    assert behaviour.noisier(0.2).policy[0] == pytest.approx([0.9, 0.1])
