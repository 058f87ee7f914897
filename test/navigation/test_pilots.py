import dataclasses

import numpy as np
import pytest
from navigation_scenes import NOMAD, TURTLEBOT

from postman_robot.learning.policy_file import PolicyError, load_policy, save_policy
from postman_robot.navigation.pilots import KIND, load_pilot
from postman_robot.navigation.policy import ACTIONS, HIDDEN, INPUTS, LAYERS, forward
from postman_robot.site import config_path

SHIPPED = load_policy(config_path("policies", "navigator.npz"), KIND)


@pytest.mark.parametrize(
    ("arrays", "metadata", "cause"),
    [
        ({}, {"sectors": 24}, "other sensors: 24 sectors"),
        ({}, {"method": "magic"}, "the methods are ppo, thesis"),
        ({}, {"beta": "two"}, "train it again"),
        ({"first": np.zeros((3, 3))}, {}, "train it again"),
        ({"last": np.full(LAYERS["last"], np.inf)}, {}, "train it again"),
    ],
)
def test_an_unfit_policy_is_refused(tmp_path, arrays, metadata, cause):
    save_policy(tmp_path / "p.npz", KIND, SHIPPED.arrays | arrays, SHIPPED.metadata | metadata)
    with pytest.raises(PolicyError, match=f"p.npz: .*{cause}"):
        load_pilot(tmp_path / "p.npz", NOMAD)


def test_a_robot_that_cannot_see_ahead_is_refused():
    narrow = dataclasses.replace(TURTLEBOT.sensors[0], count=20)
    with pytest.raises(PolicyError, match="other sensors"):
        load_pilot("shipped", dataclasses.replace(TURTLEBOT, sensors=(narrow,)))


def test_the_compiled_network_is_the_plain_one():
    x = inputs = np.random.default_rng(0).normal(size=INPUTS).astype(np.float32)
    layers, action = tuple(SHIPPED.arrays[name] for name in LAYERS), np.zeros(ACTIONS, np.float32)
    forward(layers, inputs, np.zeros((2, HIDDEN), np.float32), action)
    for layer in layers:
        x = np.maximum(output := x @ layer[:-1] + layer[-1], 0)
    assert action == pytest.approx(output, abs=1e-4)
