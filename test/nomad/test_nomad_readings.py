import dataclasses

import numpy as np
import pytest
from nomad_bench import emulator_in_room

from postman_robot.nomad.calibration import Calibration
from postman_robot.nomad.frames import Frame, Opcode, pack_s16
from postman_robot.nomad.readings import NomadReadings
from postman_robot.nomad.state import NOMAD_200, SCOUT, State
from postman_robot.site import load_robot


def after(*states, profile="nomad200", model=NOMAD_200):
    readings = NomadReadings(load_robot(profile), model, Calibration())
    for state in states:
        readings.update(state)
    return readings


def test_both_rings_turn_with_the_turret():
    state = State(ir=(5, *[15] * 15), sonar=(100, *[255] * 15), pose=(0, 0, 900, 1800))
    ranges = after(state).ranges
    assert np.flatnonzero(np.isfinite(ranges)).tolist() == [4, 16 + 4]  # on the left
    assert ranges[[4, 20]].tolist() == [2.54, 0.2]


def test_a_200s_bumpers_stay_put_while_a_scouts_turn():
    state = State(bumpers=1, pose=(0, 0, 900, 900))
    assert np.flatnonzero(after(state).bumpers).tolist() == [15]  # on the right
    assert np.flatnonzero(after(state, profile="scout", model=SCOUT).bumpers).tolist() == [0]


def test_an_old_echo_is_not_passed_off_as_new():
    first = State(sonar=(100,) * 16)
    second = dataclasses.replace(first, sonar=(90, *[100] * 15), time_ms=100)
    assert np.isnan(after(first, second).ranges[:16]).tolist() == [False] + [True] * 15
    sweep_later = dataclasses.replace(second, time_ms=400)
    assert np.isnan(after(first, second, sweep_later).ranges[:16]).tolist() == [True] + [False] * 15


@pytest.mark.parametrize(
    "reset",
    [
        State(pose=(0, 0, 0, 0), time_ms=20),  # restarted
        State(pose=(0, 0, 0, 0), time_ms=9120),  # recentred
        State(pose=(-32760, 0, 0, 0), time_ms=9200),  # wrapped round
    ],
)
def test_odometry_runs_on_through_a_reset(reset):
    start = [State(pose=(x, 0, 0, 0), time_ms=t) for x, t in ((32740, 9000), (32760, 9100))]
    x = reset.pose[0]
    later = dataclasses.replace(reset, pose=(x + 20, 0, 0, 0), time_ms=reset.time_ms + 100)
    assert after(*start, reset, later).odometry == pytest.approx((40 * 0.00254, 0, 0))


@pytest.mark.parametrize("profile", ["nomad200", "scout"])
def test_what_the_emulator_senses_comes_out_the_same(profile):
    emulator, calibration = emulator_in_room(profile, pose=(1.5, 0.6, 1.2)), Calibration()
    readings, base = after(emulator.state, profile=profile, model=emulator.model), emulator.base
    for _ in range(150):  # an arc that ends against the wall
        rates = calibration.rates(emulator.model, 0.3, 0.2)
        emulator.respond(Frame(Opcode.VM, pack_s16(*rates)))
        emulator.step()
        readings.update(emulator.state)
        assert readings.odometry == pytest.approx(base.odometry, abs=0.003)
        assert readings.velocity == pytest.approx(base.velocity, abs=0.01)
        assert readings.bumpers.tolist() == base.bumpers.tolist()
        both = ~np.isnan(readings.ranges) & (base.ranges < 6.4)
        assert readings.ranges[both] == pytest.approx(base.ranges[both], abs=0.021)
    assert base.contacts > 0
