import numpy as np
from errand_sites import BUNDLES, site_with

from postman_robot.coordination.ground import mean_cost
from postman_robot.coordination.heuristic import HandCodedPolicy
from postman_robot.coordination.problem import problem_of
from postman_robot.coordination.weighed import GO, LEAVE, PILES, learn_behaviour, train_weighed
from postman_robot.simulation.random_sites import random_problem


def test_a_behaviour_goes_for_a_near_pile_and_leaves_a_far_or_empty_one():
    values = learn_behaviour(np.array([0.0, 0, 6]), np.random.default_rng(0))
    goes = values[..., GO] > values[..., LEAVE]
    eight = PILES.tolist().index(8)
    assert goes[eight, 2] and not goes[eight, -1] and not goes[0].any()


def test_weights_from_three_offices_carry_over_to_thirty():
    policy = train_weighed([problem_of(site_with(BUNDLES))], seed=1, rounds=10)
    large = random_problem(np.random.default_rng(3), offices=30)
    cost, baseline = (mean_cost(large, p.rank, 4, 20_000, 0) for p in (policy, HandCodedPolicy()))
    assert cost < 0.8 * baseline
