import numpy as np
import pytest
from navigation_scenes import NOMAD, room
from scipy import ndimage

from postman_robot.navigation.planner import FOUND, SEARCHING, Planner, clearance_at
from postman_robot.simulation.buildings import generate_building


def least_clearance(planner, route):
    return min(clearance_at(planner.mapped, planner.cell, x, y) for x, y in route)


def test_open_floor_is_crossed_nearly_straight():
    route = Planner(room(), NOMAD).plan((1.0, 1.0), (9.0, 3.0))
    assert route[[0, -1]] == pytest.approx(np.array([[1, 1], [9, 3]]))
    assert np.linalg.norm(np.diff(route, axis=0), axis=1).sum() < 1.03 * np.hypot(8, 2)


@pytest.mark.parametrize("cell", [0.02, 0.05, 0.1, 0.2])
def test_a_narrow_door_is_taken_in_the_middle_and_a_slit_is_not(cell):
    planner = Planner(room((5, 5.2, 0, 1), (5, 5.2, 1.6, 4.2), (5, 5.2, 5, 6), cell=cell), NOMAD)
    route = planner.plan((3.0, 1.3), (7.0, 1.3))
    assert route[np.abs(route[:, 0] - 5.1).argmin(), 1] == pytest.approx(4.6, abs=0.05)


def test_a_closed_wall_leaves_no_way():
    assert Planner(room((5, 5.05, 0, 6)), NOMAD).plan((1.0, 1.0), (9.0, 1.0)) is None


def test_one_search_finds_routes_as_cheap_as_one_search_each():
    planner = Planner(room((5, 5.1, 0, 4), (7, 7.1, 0, 6)), NOMAD)
    goals = [(6.0, 1.0), (9.0, 1.0), (3.0, 5.0)]
    first, walled_off, last = planner.plan_all((1.0, 1.0), goals)
    assert walled_off is None
    for route, goal in ((first, goals[0]), (last, goals[2])):
        assert planner.cost(route) == pytest.approx(planner.cost(planner.plan((1, 1), goal)), 0.02)


def test_a_search_in_slices_finds_the_same_route():
    planner = Planner(room((5, 5.1, 0, 4)), NOMAD)
    whole = planner.plan((1.0, 1.0), (9.0, 1.0))
    planner.begin((1.0, 1.0), (9.0, 1.0))
    outcomes = [planner.advance(100) for _ in range(100)]
    assert (outcomes[0], outcomes[-1]) == (SEARCHING, FOUND)
    assert (planner.route() == whole).all()


@pytest.mark.parametrize("seed", range(5))
def test_all_connected_floor_has_a_route_that_clears_the_body(seed):
    random = np.random.default_rng(seed)
    map_ = generate_building(random, NOMAD.passable_m)
    labels, planner = ndimage.label(map_.clearance >= NOMAD.passable_m)[0], Planner(map_, NOMAD)
    spots = np.argwhere(labels == 1 + np.bincount(labels.ravel())[1:].argmax())[:, ::-1]
    for start, goal in (random.choice(spots, (20, 2)) + 0.5) * map_.resolution:
        assert (
            least_clearance(planner, planner.plan(tuple(start), tuple(goal)))
            > NOMAD.radius_m + 0.04
        )
