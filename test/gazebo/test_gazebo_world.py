import dataclasses
from xml.etree import ElementTree

import pytest

from postman_robot.gazebo.appearance import urdf
from postman_robot.gazebo.world import write_world
from postman_robot.site import load_robot, load_site


def world_of(site, folder, seed=1):
    return ElementTree.parse(write_world(folder, site, (1.0, 2.0, 0.5), seed, "postman", 1.0))


def test_each_place_is_marked_and_its_name_stays_text(tmp_path):
    site = load_site(None)
    odd = dataclasses.replace(site.places[0], name='R&D "2"/><plugin filename="x')
    world = world_of(dataclasses.replace(site, places=(odd, *site.places[1:])), tmp_path)
    marks = world.findall(".//model[@name='places']//visual")
    where = [tuple(map(float, mark.findtext("pose").split()[:2])) for mark in marks]
    assert where == [place.position for place in site.places]
    assert marks[0].get("name") == "R_D_2_plugin_filename_x"
    assert all(
        plugin.get("filename").startswith("gz-sim-") for plugin in world.findall(".//model//plugin")
    )


def test_the_world_needs_no_file_but_its_own_meshes(tmp_path):
    uris = {uri.text for uri in world_of(load_site(None), tmp_path).iter("uri")}
    assert uris == set(map(str, tmp_path.glob("*.stl"))) != set()


def test_the_seed_gives_the_wheels_errors_within_the_profiles(tmp_path):
    site, biases = load_site(None), set()
    for seed in range(10):
        world = world_of(site, tmp_path, seed)
        left, right = (float(r.text) for r in world.findall(".//collision[@name='tyre']//radius"))
        wheel, track = (float(world.findtext(f".//wheel_{x}")) for x in ("radius", "separation"))
        assert (left + right) / 2 == pytest.approx(wheel, rel=site.robot.odometry_scale_error)
        biases.add(abs(right - left) / wheel / track)
    assert len(biases) == 10
    assert 0.5 < max(biases) / site.robot.odometry_heading_bias <= 1


@pytest.mark.parametrize("profile", ["nomad200", "scout", "turtlebot"])
def test_the_urdf_is_one_link_of_the_robots_size(profile):
    robot = load_robot(profile)
    [link] = ElementTree.fromstring(urdf(robot, "left/base_link"))
    assert link.get("name") == "left/base_link"
    assert max(float(shape.get("radius")) for shape in link.iter("cylinder")) == robot.radius_m
