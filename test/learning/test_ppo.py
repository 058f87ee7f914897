import math

import numpy as np
import pytest

pytest.importorskip("torch", reason="training needs torch: install the [train] extra")

import torch

from postman_robot.learning.ppo import DISCOUNT, TRACE, Network, advantages, clipped_loss


def test_advantages_stop_at_an_end_and_bootstrap_at_a_cut():
    rewards, values = np.ones((3, 2)), np.tile([1.0, 2.0, 4.0], (3, 1))
    ended, cut = np.zeros((2, 3, 2), bool)
    ended[1, 0] = cut[2, 0] = True
    last = 1 + DISCOUNT * 4 - 2
    first = [DISCOUNT * 2 + DISCOUNT * TRACE * last, 0, DISCOUNT]
    assert advantages(rewards, values, ended, cut) == pytest.approx(np.c_[first, [last] * 3])


@pytest.mark.parametrize(
    ("ratio", "gain", "loss"), [(2, 1, -1.2), (2, -1, 2), (0.5, -1, 0.8), (0.5, 1, -0.5)]
)
def test_the_clip_caps_gains_but_not_losses(ratio, gain, loss):
    assert clipped_loss(torch.tensor([math.log(ratio)]), torch.tensor([gain])) == pytest.approx(
        loss
    )


def test_descent_changes_the_arrays_that_kernels_read():
    network = Network((1, 8, 1), np.random.default_rng(0))
    for _ in range(200):
        network.descend((network(torch.ones(1, 1)) - 3).square().sum(), 0.02)
    first, last = network.layers
    assert np.maximum(first.sum(0), 0) @ last[:-1] + last[-1] == pytest.approx([3], abs=0.05)
