import math

import numpy as np
import pytest
from PIL import Image
from rooms import MAP_YAML

from postman_robot.site import InputError, OccupancyMap, load_map
from postman_robot.site.floor import FloorDistances, floor_around

GREY = np.array([[254, 205, 0], [150, 255, 50]], np.uint8)
TRINARY = [[-1, 0, 100], [0, -1, 100]]


def load(tmp_path, content, yaml=MAP_YAML):
    if isinstance(content, bytes):
        (tmp_path / "room.png").write_bytes(content)
    else:
        Image.fromarray(content).save(tmp_path / "room.png")
    (tmp_path / "room.yaml").write_text(yaml)
    return load_map(tmp_path / "room.yaml")


@pytest.mark.parametrize(
    "content",
    [
        GREY,
        np.dstack([GREY] * 3),
        np.dstack([GREY] * 3 + [np.full_like(GREY, 255)]),
        GREY.astype(np.uint16) * 257,
        b"P2\n# saved by hand\n3 2\n255\n254 205 0\n150 255 50\n",
        b"P5\n3 2\n255\n" + GREY.tobytes(),
        b"P5\n3 2\n65535\n" + (GREY.astype(np.uint16) * 257).astype(">u2").tobytes(),
    ],
)
def test_every_image_form_gives_the_same_grid(tmp_path, content):
    assert load(tmp_path, content).occupancy.tolist() == TRINARY


def test_negate_modes_and_alpha(tmp_path):
    negated = MAP_YAML.replace("negate: 0", "negate: true")
    assert load(tmp_path, 255 - GREY, negated).occupancy.tolist() == TRINARY
    assert load(tmp_path, GREY, MAP_YAML + "mode: scale").occupancy[0].tolist() == [48, 0, 100]
    assert load(tmp_path, GREY, MAP_YAML + "mode: raw").occupancy.tolist() == [
        [-1, -1, 50],
        [-1, -1, 0],
    ]
    clear_corner = np.dstack([GREY, np.array([[254, 255, 255], [255] * 3], np.uint8)])
    assert load(tmp_path, clear_corner).occupancy[1, 0] == -1


def test_origin_with_yaw(tmp_path):
    map_ = load(tmp_path, GREY, MAP_YAML.replace("0.0, 0.0, 0.0", f"1, 2, {math.pi / 2}"))
    assert map_.to_world([2, 1]) == pytest.approx([0.95, 2.1])
    assert map_.cell([0.925, 2.125]) == (1, 2)
    assert map_.cell([1.01, 2.01]) is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"P5\n6000 6000\n255\n", "limit"),
        (b"P5\n90000 90000\n255\n", "limit"),
        (b"P5\n30 20\n255\n12", "not a whole"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n", "not a whole"),
        (np.zeros((2, 2), np.uint8), "no free cell"),
    ],
)
def test_bad_images_are_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"room.*{cause}"):
        load(tmp_path, content)


def test_distances_go_round_a_thin_wall_on_a_large_floor():
    free = np.ones((800, 800), bool)
    free[:700, 400] = False
    map_ = OccupancyMap.from_free(free, 0.05)
    distances = FloorDistances(map_, floor_around(map_, 0.2, (5, 5)), [(21, 5), (5, 30)])
    round_wall, straight = distances.metres_from((19, 5))
    assert round_wall == pytest.approx(2 * math.hypot(1, 30.2), rel=0.04)
    assert straight == pytest.approx(math.hypot(14, 25), rel=0.04)
