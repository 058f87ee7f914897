import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from postman_robot.simulation.tile_world import TileWorld, move, percept

EAST = 0


@pytest.mark.parametrize(
    ("cells", "reward", "agent", "tile"),
    [
        ([(1, 1), (2, 1), (4, 4), (1, 4)], 0, (2, 1), (3, 1)),  # a push
        ([(3, 1), (4, 1), (4, 4), (1, 4)], 0, (3, 1), (4, 1)),  # out of the inner square
        ([(1, 1), (2, 1), (3, 1), (1, 4)], 0, (1, 1), (2, 1)),  # onto a tile
        ([(0, 4), (2, 1), (3, 1), (1, 4)], -3, (0, 4), (2, 1)),  # at a hole
        ([(5, 0), (2, 1), (3, 1), (1, 4)], 0, (5, 0), (2, 1)),  # at the wall
    ],
)
def test_moves(cells, reward, agent, tile):
    cells = np.array(cells)
    assert move(cells, 2, EAST, np.random.default_rng(0)) == reward
    assert cells[:2].tolist() == [list(agent), list(tile)]


def test_a_tile_in_a_hole_scores_and_both_reappear_anywhere_free():
    rng, landings = np.random.default_rng(0), set()
    for _ in range(200):
        cells = np.array([(1, 1), (2, 1), (3, 1)])
        assert move(cells, 1, EAST, rng) == 1
        landings.add(tuple(cells[2]))
    assert landings == {(x, y) for x in range(1, 5) for y in range(1, 5)} - {(2, 1)}


def test_percepts():
    cells = np.array([(2, 2), (3, 2), (1, 1), (2, 4), (4, 3), (5, 3)])
    assert [percept(cells, item) for item in range(5)] == [8, 13, 2, 1, 0]


@pytest.mark.parametrize(("tiles", "holes"), [(1, 1), (2, 2), (8, 7)])
def test_objects_never_overlap_or_leave_the_inner_square(tiles, holes):
    world = TileWorld(tiles, holes)
    world.reset(seed=1)
    for action in np.random.default_rng(1).integers(4, size=2000):
        seen, *_ = world.step(action)
        assert len(set(map(tuple, world.cells.tolist()))) == 1 + tiles + holes
        assert ((world.cells[1:] >= 1) & (world.cells[1:] <= 4)).all()
        assert seen[-1] == percept(world.cells, tiles + holes - 1)


def test_it_is_a_gymnasium_environment():
    world = gymnasium.make("postman_robot/TileWorld-v0", tiles=2, render_mode="ansi")
    check_env(world.unwrapped)
    world.reset(seed=0)
    assert [world.render().count(mark) for mark in "ATO"] == [1, 2, 1]


def test_bad_sizes_and_actions_are_refused():
    with pytest.raises(ValueError, match="1 to 15 objects"):
        TileWorld(8, 8)
    with pytest.raises(ValueError, match="0 to 3"):
        TileWorld().step(4)
