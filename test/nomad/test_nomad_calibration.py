import math

import pytest

from postman_robot.nomad.calibration import Calibration, model_of
from postman_robot.nomad.state import NOMAD_200, SCOUT
from postman_robot.site import load_robot

DEFAULT = Calibration()
SONAR, IR = load_robot().sensors


def test_the_example_voltage():
    assert DEFAULT.volts(0xE6) == pytest.approx(12.094, abs=1e-3)
    assert DEFAULT.voltage_byte(12.094) == 0xE6


def test_readings_out_of_range_are_infinite():
    assert DEFAULT.metres(SONAR, (6, 100, 255)).tolist() == [-math.inf, 2.54, math.inf]
    assert DEFAULT.metres(IR, (0, 5, 14, 15)).tolist() == [0, 0.2, math.inf, math.inf]


def test_a_200_turns_its_turret_with_its_steering():
    assert DEFAULT.rates(NOMAD_200, 0.254, math.radians(-30)) == (100, -300, -300)


def test_a_turret_that_is_off_is_brought_back_but_never_while_stopped():
    assert DEFAULT.rates(NOMAD_200, 0.254, 0, turret_lead=50) == (100, 0, -100)
    assert DEFAULT.rates(NOMAD_200, 0.254, 0, turret_lead=2700) == (100, 0, 450)
    assert DEFAULT.rates(NOMAD_200, 0, 0, turret_lead=50) == (0, 0, 0)


def test_a_scouts_wheels_mix_as_the_vendors_header_says():
    offset = round(0.118597 * 500)
    assert DEFAULT.rates(SCOUT, 0.254, math.radians(50)) == (100 + offset, 100 - offset, 0)
    swapped = Calibration(left_wheel_first=True)
    assert swapped.rates(SCOUT, 0.254, math.radians(50)) == (100 - offset, 100 + offset, 0)
    assert swapped.velocity(SCOUT, (41, 159, 0)) == pytest.approx((0.254, 0.869), abs=1e-3)


def test_too_fast_a_command_keeps_its_curve_and_nonsense_stops():
    assert DEFAULT.rates(NOMAD_200, 2.54, math.radians(50)) == (200, 100, 100)
    assert DEFAULT.rates(SCOUT, math.nan, 1) == DEFAULT.rates(SCOUT, 1, math.inf) == (0, 0, 0)


def test_the_profile_decides_the_model():
    assert model_of(load_robot("nomad200")) == NOMAD_200
    assert model_of(load_robot("scout")) == SCOUT


@pytest.mark.parametrize(
    ("profile", "name", "cause"),
    [("turtlebot", "", "'scan'"), ("nomad200", "scout", "'ir'")],
)
def test_a_profile_that_does_not_fit_is_refused(profile, name, cause):
    with pytest.raises(ValueError, match=cause):
        model_of(load_robot(profile), name)
