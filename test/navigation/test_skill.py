import dataclasses
import math

import numpy as np
import pytest
from navigation_scenes import HIGH_DOOR, LOW_DOOR, NOMAD, TURTLEBOT, WALL, driver_in, finish, room

from postman_robot.navigation.skill import Status
from postman_robot.sensing.pose import compose, wrap
from postman_robot.simulation.driver import SimulatedDriver

START, GOAL = (2.0, 1.5, 3.0), (8.0, 1.5)


def arrive(driver, goal, yaw=None):
    driver.go(goal, yaw)
    step = finish(driver)
    assert (step.status, step.reason, driver.base.contacts) == (Status.ARRIVED, "", 0)
    assert math.dist(driver.base.true_pose[:2], goal) < 0.25
    assert abs(driver.base.velocity[0]) < 0.05
    return step


@pytest.mark.parametrize("policy", ["shipped", "follower"])
@pytest.mark.parametrize("robot", [NOMAD, TURTLEBOT])
def test_it_passes_a_door_and_an_unmapped_box_then_faces_as_asked(policy, robot):
    driver = driver_in(room(*WALL), START, room(*WALL, (6.5, 7, 1.2, 1.8)), robot, policy)
    arrive(driver, GOAL, yaw=-2.0)
    assert abs(wrap(driver.base.true_pose[2] + 2)) < 0.12
    assert driver.base.time < 30


def test_a_map_with_a_turned_origin_gives_map_frame_routes():
    origin = (25.0, -4.0, 2.5)
    driver = driver_in(room(*WALL, origin=origin), compose(origin, START))
    arrive(driver, goal := compose(origin, (*GOAL, 0))[:2], yaw=1.0)
    assert driver.skill.route[-1] == pytest.approx(goal)
    assert driver.base.true_pose[2] == pytest.approx(1, abs=0.12)


@pytest.mark.parametrize("goal", [(0.42, 0.42), (2.0, 0.42), (1.0, 1.3), (1.0, 1.0)])
@pytest.mark.parametrize("yaw", [0.0, 2.0, 4.0])
def test_it_does_not_circle_at_near_goals_or_beside_walls(goal, yaw):
    driver = driver_in(room(), (1.0, 1.0, yaw))
    assert arrive(driver, goal).recoveries == 0
    assert driver.base.time < 10


@pytest.mark.parametrize("policy", ["shipped", "follower"])
@pytest.mark.parametrize("yaw", np.arange(0, 6, 0.75))
def test_it_frees_itself_when_it_starts_against_a_door_post(policy, yaw):
    arrive(driver_in(room(*WALL), (4.785, 1.195, yaw), policy=policy), GOAL)


def test_the_run_time_beta_does_not_change_the_drive():
    drivers = [driver_in(room(*WALL), START) for _ in range(2)]
    drivers[1].fusion.beta = 0.3
    for driver in drivers:
        arrive(driver, GOAL)
    assert drivers[0].base.true_pose == drivers[1].base.true_pose


def test_a_closed_door_sends_it_through_the_other():
    arrive(driver_in(room(*WALL), START, room(*WALL, LOW_DOOR)), GOAL)


def test_it_goes_on_when_the_only_door_opens_again():
    map_ = room(*WALL, HIGH_DOOR)
    driver = driver_in(map_, START, room(*WALL, HIGH_DOOR, LOW_DOOR))
    driver.go(GOAL)
    assert all(driver.tick().status is Status.RUNNING for _ in range(200))
    driver.base.set_world(map_)
    assert finish(driver).status is Status.ARRIVED


@pytest.mark.parametrize("closed", [[LOW_DOOR, HIGH_DOOR], [(7.5, 8.5, 1, 2)]])
def test_with_no_way_left_it_aborts_untouched(closed):
    driver = driver_in(room(*WALL), START, room(*WALL, *closed))
    driver.go(GOAL)
    step = finish(driver, 200)
    assert (step.status, step.velocity, driver.base.contacts) == (Status.ABORTED, (0, 0), 0)
    assert step.reason.startswith("blocked")


@pytest.mark.parametrize("yaw", np.arange(0, 6, 0.75))
def test_a_door_seen_closed_at_the_start_is_waited_for_and_not_blamed_on_the_map(yaw):
    map_ = room(*WALL, HIGH_DOOR)
    driver = driver_in(map_, (4.2, 1.5, yaw), room(*WALL, HIGH_DOOR, LOW_DOOR))
    driver.go(GOAL)
    assert all(driver.tick().status is Status.RUNNING for _ in range(30))
    driver.base.set_world(map_)
    assert (finish(driver).status, driver.base.contacts) == (Status.ARRIVED, 0)


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        ((5.05, 3), "in a wall"),
        ((-1e30, 1), "off the map"),
        ((math.nan, 1), "not finite"),
        (GOAL, "no way"),
    ],
)
def test_a_hopeless_goal_is_refused_before_any_motion(goal, reason):
    driver = driver_in(room(*WALL, LOW_DOOR, HIGH_DOOR), START)
    driver.go(goal)
    assert reason in driver.tick().reason


def test_wheels_that_do_not_turn_end_in_an_abort():
    driver = driver_in(room(), START)
    driver.go(GOAL)
    driver.base._body[["speed", "turn_rate"]] = (0, 0)
    assert finish(driver, 120).status is Status.ABORTED


def test_a_pause_is_not_taken_for_being_stuck():
    driver = driver_in(room(), START)
    driver.go(GOAL)
    driver.tick()
    for _ in range(600):
        driver.base.step(0, 0)
    assert finish(driver).recoveries == 0


def test_a_map_free_pilot_is_told_only_where_the_goal_is():
    class Beeline:
        follows_route = False

        def reset(self, goal_xy):
            self.goal = goal_xy

        def steer(self, percept, guide):
            assert (guide.points == guide.goal).all()
            return 0.3, math.atan2(guide.goal[1], guide.goal[0])

    driver = SimulatedDriver(room(), NOMAD, (2.0, 3.0, 0.0), 1, pilot := Beeline())
    arrive(driver, GOAL)
    assert pilot.goal == GOAL


@pytest.mark.parametrize(
    "changes",
    [
        {"control_hz": 30.0},
        {"control_hz": 5.0, "command_delay_s": 0.2},
        {"max_speed": 0.1, "max_turn_rate": 0.2},
        {"max_speed": 2.0, "max_turn_rate": 6.0},
        {"radius_m": 0.38},
        {
            "sensors": (
                dataclasses.replace(TURTLEBOT.sensors[0], count=100, first_angle=-np.radians(100)),
            )
        },
    ],
)
def test_one_policy_drives_robots_unlike_those_it_learned_on(changes):
    arrive(driver_in(room(*WALL), START, robot=dataclasses.replace(TURTLEBOT, **changes)), GOAL)
