import numpy as np
import pytest
from navigation_scenes import NOMAD

from postman_robot.simulation.buildings import add_clutter, draw_routes, generate_building


@pytest.mark.parametrize("seed", range(8))
def test_buildings_are_walled_and_have_routes_that_must_bend(seed):
    random = np.random.default_rng(seed)
    map_ = generate_building(random, NOMAD.passable_m)
    assert not map_.free[[0, -1]].any()
    routes = draw_routes(random, map_, NOMAD, 20)
    assert max(0.1 * len(r) / np.linalg.norm(r[0] - r[-1]) for r in routes) > 1.2
    world = add_clutter(random, map_, 5)
    assert (world.free < map_.free).any()
    assert not (world.free > map_.free).any()
