import math

import numpy as np
import pytest
from navigation_scenes import FLAWLESS, NOMAD, room

from postman_robot.simulation.base import SimulatedBase


def record(base, command, cycles, read):
    return np.array([base.step(*command) or read(base) for _ in range(cycles)])


def test_commands_are_delayed_and_limited():
    base = SimulatedBase(room(), NOMAD, (2, 3, 0), 1)
    velocities = record(base, (9, -9), 10, lambda b: b.velocity)
    assert velocities[:3] == pytest.approx(np.outer([0, 1, 2], [0.075, -math.pi / 20]))
    assert velocities[-1] == pytest.approx([0.5, -math.pi / 4])
    assert record(base, (math.nan, 0), 10, lambda b: b.velocity)[-1].tolist() == [0, 0]


def test_a_wall_is_solid_presses_a_bumper_and_counts_once():
    base = SimulatedBase(room((3, 3.05, 0, 6)), NOMAD, (2, 3, math.tau / 20), 1)
    assert record(base, (0.5, 0), 60, lambda b: b.true_pose[0]).max() == pytest.approx(
        3 - 0.265, abs=0.005
    )
    assert (base.contacts, np.flatnonzero(base.bumpers).tolist()) == (1, [19])
    assert not record(base, (-0.5, 0), 5, lambda b: b.bumpers)[-1].any()


def test_sonars_fire_in_turn_and_ir_reads_in_levels():
    base = SimulatedBase(room(), FLAWLESS, (0.5, 3, 0), 1)
    assert base.ranges[[0, 4, 8, 16, 24]] == pytest.approx(
        [math.inf, 0.45 / math.sin(math.pi / 16) - 0.225, -math.inf, math.inf, 0.2375], abs=0.026
    )
    fired = ~np.isnan(record(base, (0, 0), 4, lambda b: b.ranges))
    assert fired.sum(0).tolist() == [1] * 16 + [4] * 16


@pytest.mark.parametrize("distance", [0.4, 1.0, 2.8])
def test_a_thin_leg_is_seen_at_every_bearing(distance):
    world = room((6 + distance, 6.02 + distance, 6, 6.02), size=(12, 12), cell=0.02)
    for yaw in np.linspace(0, math.pi / 8, 40):
        ranges = SimulatedBase(world, FLAWLESS, (6, 6.01, yaw), 1).ranges
        assert ranges[ranges > 0].min() == pytest.approx(distance - 0.225, abs=0.026)


def test_sonar_noise_and_faults_follow_the_profile():
    base = SimulatedBase(room(), NOMAD, (5, 2.275, -math.pi / 2), 1)
    ahead = record(base, (0, 0), 12_000, lambda b: b.ranges[0])[3::4]
    good = np.abs(ahead - 2) < 0.12
    assert [1 - good.mean(), ahead[good].std()] == pytest.approx([0.03, 0.03], rel=0.25)


def test_odometry_drifts_within_the_profile_and_repeats_by_seed():
    def drive(seed):
        base = SimulatedBase(room(size=(24, 6)), NOMAD, (1, 3, 0), seed)
        record(base, (0.5, 0), 404, lambda b: 0)
        return base.odometry[0] / (base.true_pose[0] - 1) - 1, math.degrees(base.odometry[2]) / 20

    scale, bias = np.abs([drive(seed) for seed in range(12)]).max(0)
    assert 0.005 < scale < 0.014
    assert 0.15 < bias < 0.37
    assert drive(1) == drive(1)
