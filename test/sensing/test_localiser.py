import dataclasses
import math

import pytest
from navigation_scenes import NOMAD, TURTLEBOT, WALL, driver_in, finish, room

from postman_robot.navigation.skill import Status
from postman_robot.sensing.pose import compose

MAP = room(*WALL, (2, 3, 4, 6), (7.5, 8, 0, 1.5))


def error(driver):
    return math.dist(driver.localiser.pose[:2], driver.base.true_pose[:2])


def rest(driver, seconds):
    for _ in range(10 * seconds):
        driver.tick()


@pytest.mark.parametrize("robot", [NOMAD, TURTLEBOT])
def test_it_holds_the_pose_while_odometry_drifts_away(robot):
    robot = dataclasses.replace(robot, odometry_scale_error=0.03, odometry_heading_bias=0.04)
    driver = driver_in(MAP, start := (1.0, 1.0, 0.0), robot=robot)
    for goal in [(9, 5), (1, 1)] * 3 + [(9, 5)]:
        driver.go(goal)
        finish(driver)
        assert error(driver) < 0.1
    base = driver.base
    assert math.dist(compose(start, base.odometry)[:2], base.true_pose[:2]) > 0.5
    assert compose(driver.localiser.map_to_odom, base.odometry) == pytest.approx(
        driver.localiser.pose, abs=0.01
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_rough_restart_converges_at_rest(seed):
    driver = driver_in(MAP, (3.0, 2.0, 1.0), seed=seed)
    driver.localiser.reset((3.35, 1.75, 1.25), 0.3, 0.25)
    rest(driver, 5)
    assert error(driver) < 0.1
    assert not driver.localiser.lost


def test_an_odometry_reset_in_mid_errand_is_ridden_out():
    driver = driver_in(MAP, (1.0, 1.0, 0.0))
    driver.go((9, 5))
    rest(driver, 8)
    driver.base._state[["odom_x", "odom_y", "odom_yaw"]] = (0, 0, 2)
    for _ in range(30):
        driver.tick()
        assert error(driver) < 0.2
    assert finish(driver).status is Status.ARRIVED


def test_carried_far_it_stops_says_so_and_takes_a_new_pose():
    driver = driver_in(room(*WALL, (2, 3, 4, 6), size=(20, 6)), (1.0, 1.0, 0.0))
    driver.go((4, 5))
    rest(driver, 2)
    driver.base.carry_to((13.0, 3.0, 0.7))
    rest(driver, 5)
    assert driver.localiser.lost
    assert driver.base.velocity == (0, 0)
    assert finish(driver).reason.startswith("lost")
    driver.localiser.reset(driver.base.true_pose, 0.1, 0.1)
    rest(driver, 5)
    assert driver.localiser.confidence > 0.8


def test_shoved_a_little_it_finds_itself_again():
    driver = driver_in(MAP, (3.0, 2.0, 1.0))
    rest(driver, 2)
    driver.base.carry_to((3.5, 2.4, 1.4))
    driver.go((9, 5))
    assert finish(driver).status is Status.ARRIVED
    assert error(driver) < 0.1
    assert not driver.localiser.lost


def test_boxes_all_round_do_not_make_it_lost():
    boxes = [
        (x, x + 0.4, y, y + 0.4) for x, y in [(1.8, 2), (3.8, 2), (2.8, 1), (2.2, 2.8), (3.6, 1.2)]
    ]
    driver = driver_in(room(*WALL), (3.0, 2.1, 0.0), world=room(*WALL, *boxes))
    rest(driver, 60)
    assert error(driver) < 0.1
    assert not driver.localiser.lost


def test_a_pose_that_is_not_finite_is_refused():
    with pytest.raises(ValueError, match="finite"):
        driver_in(MAP, (3.0, 2.0, 1.0)).localiser.reset((math.nan, 0, 0))
