import numpy as np
import pytest

from postman_robot.learning.ascent import ascend, likelihood_gradient, perturbation_gradient


def test_likelihood_gradient_worked_out_on_paper():
    # Centred rewards are -1 and 1, so the credits are -0.5 and 1.
    gradient = likelihood_gradient(np.eye(2), np.array([0.0, 2.0]), memory=0.5)
    assert gradient == pytest.approx([-0.25, 0.5])


@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_ascent_finds_the_peak_through_noise_at_any_scale(scale):
    def rollout(weights, seed):
        luck = np.random.default_rng(seed).normal(0, 100)
        return scale * (luck - np.sum((weights - [1, -2, 0.5]) ** 2))

    rng = np.random.default_rng(0)
    weights = ascend(lambda w: perturbation_gradient(rollout, w, rng), np.zeros(3), rounds=80)
    assert weights == pytest.approx([1, -2, 0.5], abs=0.1)


def test_a_flat_reward_leaves_the_weights_alone():
    assert ascend(np.zeros_like, [1.0, 2.0], rounds=3).tolist() == [1.0, 2.0]
