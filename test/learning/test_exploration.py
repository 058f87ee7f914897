import numpy as np
import pytest

from postman_robot.learning.exploration import boltzmann, draw, epsilon_greedy


def test_boltzmann_worked_out_on_paper():
    assert boltzmann(np.log([1.0, 9.0]), 2.0) == pytest.approx([0.25, 0.75])


def test_boltzmann_survives_a_tiny_temperature_and_a_barred_action():
    assert boltzmann(np.array([5.0, -np.inf, 4.0]), 1e-9).tolist() == [1, 0, 0]


def test_epsilon_is_shared_among_the_actions_on_offer():
    assert epsilon_greedy(np.array([1.0, -np.inf, 2.0]), 0.2) == pytest.approx([0.1, 0, 0.9])


def test_draw_never_gives_an_impossible_action():
    probabilities = np.array([0.0, 0.3, 0.7 - 1e-9, 0.0])
    assert [draw(probabilities, luck) for luck in (0.0, 0.29, 0.31, 1 - 1e-12)] == [1, 1, 2, 2]
