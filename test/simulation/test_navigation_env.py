import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from postman_robot.simulation.navigation_env import NavigationEnv, NavigationVectorEnv

BEARING = 24  # of the nearest point of the guide


def pursue(env, seed, steps):
    inputs, history = env.reset(seed=seed)[0], []
    for _ in range(steps):
        bearing = inputs[:, BEARING]
        inputs, *rest = env.step(np.c_[np.maximum(1 - 2 * abs(bearing), -0.25), 2 * bearing])
        assert inputs in env.observation_space
        history.append([*rest[:3], rest[3]["arrived"]])
    return np.array(history, float).transpose(1, 0, 2)


def test_the_single_environment_passes_gymnasiums_checks():
    check_env(gymnasium.make("postman_robot/Navigation-v0", buildings=1).unwrapped)


@pytest.mark.parametrize("robot", ["nomad200", "turtlebot"])
def test_pursuit_arrives_and_the_next_step_restarts(robot):
    env = gymnasium.make_vec("postman_robot/Navigation-v0", 16, robot=robot, buildings=3)
    rewards, ended, cut, arrived = pursue(env, 1, 600)
    assert arrived.sum() > 0.5 * (ended + cut).sum() > 8
    assert ((rewards[1:] == 0) == (ended + cut)[:-1]).all()


def test_the_seed_decides_the_run_and_threads_do_not():
    one, two = (NavigationVectorEnv(7, buildings=2, threads=threads) for threads in (1, 2))
    assert np.array_equal(pursue(one, 1, 100), pursue(two, 1, 100))
    assert not np.array_equal(pursue(one, 1, 100), pursue(one, 2, 100))


def test_misuse_is_refused():
    env = NavigationEnv(buildings=1)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0, 0])
    env.reset()
    with pytest.raises(ValueError, match="finite"):
        env.step([np.nan, 0])
