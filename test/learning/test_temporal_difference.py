import numpy as np
import pytest

from postman_robot.learning.temporal_difference import advance_traces, apply_errors, td_error

FIRST_STATE = np.array([1.0, 0.0])  # the gradient of a table's entry


def test_td_error():
    assert td_error(1.0, 0.5, 4.0, 2.0) == 1.0


@pytest.mark.parametrize(
    ("replacing", "expected"), [(False, [[0.7, 0.1], [0.3, 0.4]]), (True, [[0.5, 0.1], [0, 0.4]])]
)
def test_traces_of_a_table(replacing, expected):
    traces = np.array([[0.4, 0.2], [0.6, 0.8]])
    advance_traces(traces, FIRST_STATE, 0, 0.5, replacing)
    assert traces == pytest.approx(np.array(expected))


def test_the_last_step_and_the_earlier_ones_get_their_own_errors():
    weights, traces = np.zeros((2, 2)), np.array([[0.0, 0.5], [0.25, 0.0]])
    apply_errors(weights, traces, FIRST_STATE, 1, 0.1, 2.0, -4.0)
    assert weights == pytest.approx(np.array([[0, -0.2], [0.2 - 0.1, 0]]))
