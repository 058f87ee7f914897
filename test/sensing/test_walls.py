import math

import numpy as np
import pytest
from navigation_scenes import room

from postman_robot.sensing.walls import cone, index_walls, nearest
from postman_robot.site import OccupancyMap


@pytest.mark.parametrize("seed", range(4))
def test_cones_and_nearest_match_brute_force_on_speckled_maps(seed):
    random = np.random.default_rng(seed)
    free = random.random((40, 50)) > 0.004 * 3**seed
    walls = index_walls(OccupancyMap.from_free(free, 0.1))
    side = np.linspace(0, 1, 41)
    outline = np.r_[side, side + 1j, 1j * side, 1 + 1j * side]
    solid = (np.argwhere(~np.pad(free, 1)) - 1) @ [1j, 1]
    points = 0.1 * (solid[:, None] + outline).ravel()
    for row, column in random.choice(np.argwhere(free), 60):
        x, y = 0.1 * (np.array([column, row]) + random.uniform(0.15, 0.85, 2))
        heading, half, limit = random.uniform((0, 0.1, 0.3), (math.tau, 0.7, 4))
        seen = (points - complex(x, y)) / np.exp(1j * heading)
        expected = np.abs(seen[np.abs(np.angle(seen)) <= half]).min(initial=limit)
        found = cone(
            walls, x, y, math.cos(heading), math.sin(heading), math.cos(half), math.sin(half), limit
        )
        assert found == pytest.approx(expected, abs=0.003)
        assert math.hypot(*nearest(walls, x, y, limit)) == pytest.approx(
            np.abs(seen).min(initial=limit), abs=0.002
        )


def test_a_ray_crosses_a_hall_wider_than_the_largest_square():
    walls = index_walls(room(size=(40, 30)))
    assert cone(walls, 1.0, 1.0, 0.8, 0.6, 1.0, 0.0, 99.0) == pytest.approx(28.95 / 0.6)


@pytest.mark.parametrize("x", [-3.0, 0.02, 1e9, math.nan])
def test_off_the_floor_everything_is_solid(x):
    walls = index_walls(room())
    assert cone(walls, x, 1.0, 1.0, 0.0, 1.0, 0.0, 5.0) == 0
    assert nearest(walls, x, 1.0, 5.0) == (0, 0)
