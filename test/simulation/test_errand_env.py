import gymnasium
import numpy as np
import pytest
from errand_sites import CHARGER, PERIODIC, site_with
from gymnasium.utils.env_checker import check_env

from postman_robot.simulation.errand_env import ErrandEnv


def test_it_passes_gymnasiums_checks():
    check_env(gymnasium.make("postman_robot/Errands-v0", site=site_with()).unwrapped)


def test_a_fixed_tour_costs_what_it_does_on_paper():
    env = ErrandEnv(site_with(PERIODIC), seconds=100_000)
    env.reset(seed=0)
    steps = [env.step(place) for place in [2, 1, 0, 3, 4] * 500]
    assert -sum(step[1] for step in steps) / 100_000 == pytest.approx(10.0 + 4.5 + 0.2, abs=0.05)
    assert [step[3] for step in steps[-2:]] == [False, True]


def test_an_errand_that_would_strand_the_robot_goes_to_the_charger():
    env = ErrandEnv(site_with())
    env.reset(seed=0)
    steps = [env.step(place) for place in [0, 2] * 20]
    assert min(step[0][-1] for step in steps) > 0
    assert CHARGER in [step[4]["place"] for step in steps]


@pytest.mark.parametrize("action", [-1, np.int64(5)])
def test_an_unknown_action_is_refused(action):
    env = ErrandEnv(site_with())
    env.reset()
    with pytest.raises(ValueError, match="0 to 4"):
        env.step(action)
