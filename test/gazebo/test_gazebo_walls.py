import numpy as np
import pytest

from postman_robot.gazebo.walls import stl, wall_triangles
from postman_robot.site import OccupancyMap


@pytest.mark.parametrize("seed", range(5))
def test_sides_part_free_from_solid_face_the_free_and_miss_no_edge(seed):
    rng = np.random.default_rng(seed)
    occupancy = rng.choice(np.array([0, 0, 0, 100, -1], np.int8), (9, 14))
    world = OccupancyMap(occupancy, 0.1, tuple(rng.uniform(-3, 3, 3)))
    triangles = wall_triangles(world)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1) / 2
    side = np.abs(normals[:, 2]) < 1e-9

    def free(point):
        return (cell := world.cell(point)) is not None and world.free[cell]

    for corners, normal in zip(triangles[side], normals[side], strict=True):
        point = np.array([0.213, 0.336, 0.451]) @ corners[:, :2]
        nudge = 0.01 * normal[:2] / np.linalg.norm(normal)
        assert free(point + nudge) and not free(point - nudge)
    edges = sum(np.diff(np.pad(world.free, 1), axis=axis).sum() for axis in (0, 1))
    assert areas[side].sum() == pytest.approx(edges * 0.1)
    assert (normals[~side, 2] > 0).all()


def test_a_straight_wall_is_two_triangles_however_long():
    triangles = wall_triangles(OccupancyMap.from_free(np.ones((300, 500), bool), 0.05))
    assert (triangles[:, :, 2].min(axis=1) == 0).sum() == 8
    assert len(stl(triangles)) == 84 + 50 * len(triangles)
