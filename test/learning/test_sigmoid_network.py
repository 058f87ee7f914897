import numpy as np
import pytest

from postman_robot.learning.sigmoid_network import backward, forward, weight_count


def test_forward_worked_out_on_paper():
    # The hidden unit sums to 2 - 3 + 1 = 0, so it gives 0.5, and the output sums to log 3.
    weights = np.array([1.0, -3.0, 1.0, 2 * np.log(3), 0.0])
    assert forward(weights, np.array([2.0]), np.array([1.0]), np.empty(1)) == pytest.approx(0.75)


@pytest.mark.parametrize("context_units", [0, 3])
def test_backward_matches_finite_differences(context_units):
    rng = np.random.default_rng(context_units)
    weights = rng.normal(size=weight_count(5, context_units, 3))
    seen = rng.random(5), rng.random(context_units), np.empty(3)
    slopes = [
        (forward(weights + h, *seen) - forward(weights - h, *seen)) / 2e-6
        for h in 1e-6 * np.eye(len(weights))
    ]
    gradient = np.empty_like(weights)
    backward(weights, *seen, forward(weights, *seen), gradient)
    assert gradient == pytest.approx(slopes, abs=1e-8)
