import numpy as np

from postman_robot.simulation import tile_world_agents as agents

NEAR_EAST, NEAR_NORTH, NEAR_NORTH_EAST, NEAR_WEST = 8, 10, 9, 12


def test_avoiding_learns_exactly_which_step_falls():
    avoid = agents.learn_behaviour(agents.AVOID, 50_000, np.random.default_rng(0))
    assert np.argwhere(avoid.values).tolist() == [[8, 0], [10, 1], [12, 2], [14, 3]]
    assert avoid.policy[NEAR_NORTH, 1] < 0.02


def test_parting_is_worth_something_only_where_the_tiles_may_touch():
    part = agents.learn_behaviour(agents.PART, 300_000, np.random.default_rng(0))
    worths = (part.policy * part.values).sum(axis=1).reshape(16, 16)
    assert worths[NEAR_EAST, NEAR_NORTH_EAST] > 0.4
    assert worths[NEAR_EAST, NEAR_WEST] == 0
