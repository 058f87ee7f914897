import dataclasses
import io
import json

import numpy as np
import pytest
from PIL import Image
from rooms import write_room

from postman_robot.monitor.building import FLOOR, Building
from postman_robot.site import load_site


@pytest.mark.parametrize("yaw", [0.0, 0.5, -2.0])
def test_the_picture_lies_where_the_map_does(tmp_path, yaw):
    site = load_site(write_room(tmp_path))
    map_ = dataclasses.replace(site.map, origin=(3.0, -7.0, yaw))
    building = Building.of(dataclasses.replace(site, map=map_))
    pixels = np.asarray(Image.open(io.BytesIO(building.picture)))
    left, right, bottom, top = building.extent

    def shade(cell):
        x, y = map_.to_world(np.add(cell[::-1], 0.5))
        row, column = (top - y) / (top - bottom), (x - left) / (right - left)
        return pixels[int(row * pixels.shape[0]), int(column * pixels.shape[1])]

    assert {shade(cell) for cell in np.argwhere(map_.clearance > 0.1)} == {FLOOR}
    assert FLOOR not in {shade((37, 5)), shade((74, 47)), shade((40, 100))}


def test_it_survives_json_and_finds_places_by_either_name(tmp_path):
    building = Building.of(load_site(write_room(tmp_path)))
    data = json.loads(json.dumps(building.to_json()))
    assert Building.from_json(data) == building
    assert building.find("buro_2_14") == building.find("Bu\u0308ro 2.14") == building.places[1]
    with pytest.raises(ValueError, match="newer"):
        Building.from_json(data | {"version": 2})
