import dataclasses
import math

import numpy as np
import pytest
from navigation_scenes import NOMAD, TURTLEBOT

from postman_robot.navigation.guard import CREEP_M_S, STOP, Guard
from postman_robot.sensing.fusion import Fusion
from postman_robot.simulation.base import SimulatedBase
from postman_robot.simulation.buildings import generate_building
from postman_robot.simulation.trial_routes import random_routes


def guard_seeing(readings=(), robot=NOMAD, velocity=STOP):
    guard, ranges = Guard(robot), np.full(robot.beams, math.inf)
    for beam, reading in readings:
        ranges[beam] = reading
    guard.sense(Fusion(robot).update(0.0, (0.0, 0.0, 0.0), velocity, ranges))
    return guard


def ask(guard, velocity, time=0.0):
    guard.request(time, velocity)
    return guard.command(time)


def test_in_the_open_it_only_applies_the_robots_limits():
    assert ask(guard_seeing(), (0.3, -0.2)) == ((0.3, -0.2), "")
    assert ask(guard_seeing(), (9, 9)) == ((NOMAD.max_speed, NOMAD.max_turn_rate), "")


def test_an_obstacle_bars_the_way_but_not_turning_or_leaving():
    guard = guard_seeing([(16, 0.06)])
    assert ask(guard, (0.5, 0.3)) == ((0, 0.3), "near obstacle")
    assert ask(guard, (-0.2, 0)) == ((-0.2, 0), "")


@pytest.mark.parametrize("rolling", [0.5, -0.5])
@pytest.mark.parametrize("v", [0.5, 0.0, -0.5])
def test_it_does_not_swerve_into_a_wall_while_it_still_rolls(rolling, v):
    beside = 16 + (3 if rolling > 0 else 11)  # an IR sensor left of the way it rolls
    guard = guard_seeing([(beside, 0.17)], velocity=(rolling, 0.0))
    assert ask(guard, (v, 0.7)).velocity[1] == 0
    assert ask(guard, (v, -0.7)).velocity[1] == -0.7


def test_a_bump_stops_it_and_lets_it_back_off_slowly():
    guard = guard_seeing()
    guard.bump(0.0, np.arange(20) == 1)
    assert ask(guard, (0.3, 0.3)) == (STOP, "bump")
    assert ask(guard, (-0.5, 0)).velocity == (-CREEP_M_S, 0)
    guard.bump(0.1, np.zeros(20, bool))
    assert ask(guard, (0.3, 0), 0.2) == (STOP, "bump")
    guard.sense(Fusion(NOMAD).update(4.0, (0.0, 0.0, 0.0), STOP, np.full(32, math.inf)))
    assert ask(guard, (0.3, 0), 4.0) == ((0.3, 0), "")


def test_stale_or_senseless_input_stops_it():
    assert ask(Guard(NOMAD), (0.3, 0)) == (STOP, "stale sensors")
    assert ask(guard_seeing(), (0.3, 0), 0.35) == (STOP, "stale sensors")
    assert ask(guard_seeing([(slice(16), math.nan)]), (0, 0.3)) == (STOP, "stale sensors: sonar")
    assert ask(guard_seeing(), (math.nan, 0)) == (STOP, "command is not finite")
    guard = guard_seeing()
    guard.request(-0.35, (0.3, 0))
    assert guard.command(0.0) == (STOP, "stale command")


def test_it_only_creeps_where_no_sensor_looks():
    front = dataclasses.replace(TURTLEBOT.sensors[0], count=90, first_angle=-math.pi / 2)
    guard = guard_seeing(robot=dataclasses.replace(TURTLEBOT, sensors=(front,)))
    assert ask(guard, (-0.5, 0)) == ((-CREEP_M_S, 0), "no sensor faces that way")


@pytest.mark.parametrize("robot", [NOMAD, TURTLEBOT, dataclasses.replace(TURTLEBOT, max_speed=1.5)])
@pytest.mark.parametrize("extra_delay", [0, 0.1])
def test_a_reckless_driver_touches_nothing(robot, extra_delay):
    random = np.random.default_rng(1)
    world = generate_building(random, robot.passable_m)
    late = dataclasses.replace(robot, command_delay_s=robot.command_delay_s + extra_delay)
    base = SimulatedBase(world, late, random_routes(world, robot, 1, 1)[0].start, 1)
    fusion, guard, metres = Fusion(robot), Guard(robot), 0.0
    for wanted in zip(random.choice([9, 9, -9], 200), random.choice([-9, 0, 9], 200), strict=True):
        for _ in range(15):
            guard.sense(fusion.update(base.time, base.odometry, base.velocity, base.ranges))
            base.step(*ask(guard, wanted, base.time).velocity)
            metres += abs(base.velocity[0]) * robot.period_s
    assert base.contacts == 0
    assert metres > 30
