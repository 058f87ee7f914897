from itertools import permutations

import numpy as np
import pytest

from postman_robot.coordination.routes import STOPS, plan_routes


@pytest.mark.parametrize("stops", range(STOPS + 1))
def test_the_plan_is_the_best_of_all_orders(stops):
    rng = np.random.default_rng(stops)
    apart, letters = rng.uniform(1, 9, (STOPS + 1, STOPS + 1)), rng.uniform(1, 9, stops)

    def cost(order):
        times = np.cumsum(apart[[stops, *order], [*order, stops]])
        collected = letters[list(order)]
        return collected @ (times[:-1] + 0.4 * (times[-1] - times[:-1])) + 3 * times[-1]

    plans = np.zeros((1 << STOPS, STOPS + 1, 3))
    plan_routes(apart, letters, 3.0, 0.4, plans)
    best = min(map(cost, permutations(range(stops))))
    assert plans[(1 << stops) - 1, stops, 0] == pytest.approx(best)
