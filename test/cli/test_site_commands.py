import math
import re

import numpy as np
import pytest
from PIL import Image
from rooms import SITE_YAML, write_room

from postman_robot.cli.main import main
from postman_robot.monitor.starter_site import spread_places
from postman_robot.simulation.buildings import generate_building
from postman_robot.site import OccupancyMap, load_robot, load_site
from postman_robot.site.floor import floor_around

BEYOND_THE_WALL = SITE_YAML.replace("[3.6, 1.0]", "[6.0, 1.0]")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_room(tmp_path)
    return tmp_path


def faults(folder, capsys, site, door=slice(0)):
    write_room(folder, site)
    pixels = np.array(Image.open("room.png"))
    pixels[::-1][door, 98:102] = 254
    Image.fromarray(pixels).save("room.png")
    with pytest.raises(SystemExit, match="faults at"):
        main(["site", "check"])
    return "\n".join(re.findall("FAULT (.*)", capsys.readouterr().out))


def test_a_new_site_passes_its_check_and_leaves_the_map_alone(folder, capsys):
    image = (folder / "room.png").read_bytes()
    main(["site", "init", "room.yaml", "--out", "new: ü/room.yaml", "--robot", "turtlebot"])
    main(["site", "check", "new: ü/room.yaml"])
    assert "No faults: the robot can serve all 5 places" in capsys.readouterr().out
    assert load_site("new: ü/room.yaml").robot.name == "turtlebot"
    assert (folder / "room-places.png").exists() and (folder / "new: ü/room-places.png").exists()
    assert (folder / "room.png").read_bytes() == image


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["room.yaml"], "this file exists"),
        (["room.png", "--out=new.yaml"], "give the map's YAML file"),
        (["room.yaml", "--out=new.yaml", "--offices=40"], "too little for 42 places"),
        (["room.yaml", "--out=new.yaml", "--near", "5", "1"], "does not fit"),
    ],
)
def test_init_refuses(folder, words, cause):
    with pytest.raises(SystemExit, match=cause):
        main(["site", "init", *words])
    assert not (folder / "new.yaml").exists()


@pytest.mark.parametrize("seed", range(8))
def test_spread_places_can_all_be_reached(seed):
    robot = load_robot()
    map_ = generate_building(np.random.default_rng(seed), robot.passable_m + 0.1)
    points = spread_places(map_, robot, 5)
    floor = floor_around(map_, robot.passable_m, points[0])
    assert all(floor[map_.cell(point)] for point in points)


def test_places_go_indoors_even_if_the_outdoors_is_larger():
    free = np.ones((300, 300), bool)
    free[100:220, 100:220] = False
    free[102:218, 102:218] = True
    points = np.array(spread_places(OccupancyMap.from_free(free, 0.05), load_robot(), 5))
    assert ((points > 5) & (points < 11)).all()


def test_check_finds_the_narrow_door(folder, capsys):
    fault = faults(folder, capsys, BEYOND_THE_WALL, door=slice(50, 61))
    width, x, y = map(float, re.search(r"best is (.*) m at \[(.*), (.*)\]", fault).groups())
    assert fault.startswith("desk: ") and width == pytest.approx(0.55, abs=0.05)
    assert math.dist((x, y), (5.0, 2.78)) < 0.3


def test_check_tells_a_sealed_room_from_a_narrow_door(folder, capsys):
    assert faults(folder, capsys, BEYOND_THE_WALL).endswith("walled off on the map")


@pytest.mark.parametrize("position", ["[3.6, 1.0]", "[1.2, 1.0]", "[1.2, 2.9]"])
def test_check_offers_a_spot_that_works_for_a_place_in_a_wall(folder, capsys, position):
    fault = faults(folder, capsys, SITE_YAML.replace(position, "[2.3, 3.7]"))
    assert "inside a wall" in fault
    load_site(write_room(folder, SITE_YAML.replace(position, fault.split("fits is ")[1])))


def test_check_finds_a_round_trip_beyond_the_battery_even_without_a_map(folder, capsys):
    site = """\
places: {far: {kind: office}, box: {kind: mailbox}, home: {kind: charger}}
travel_s: {far: {box: 500, home: 600}, box: {home: 100}}
battery: {drain_percent_per_s: 0.1, threshold_percent: 40}
"""
    assert re.fullmatch(
        "far: .*beyond the battery: it takes 1200 s.*", faults(folder, capsys, site)
    )
