import numpy as np

from postman_robot.coordination.scenes import served
from postman_robot.simulation.random_sites import random_problem


def test_sites_vary_and_can_be_served():
    rng = np.random.default_rng(0)
    problems = [random_problem(rng) for _ in range(100)]
    for problem in problems:
        assert (problem.errand_s == problem.errand_s.T).all() and problem.errand_s.min() >= 1
        assert served(problem).all()
        assert (problem.rates[:-2] > 0).all() and not problem.rates[-2:].any()
    sizes = [len(problem.rates) - 2 for problem in problems]
    assert min(sizes) == 1 and max(sizes) > 64
    assert {problem.charge < np.inf for problem in problems} == {True, False}
