import dataclasses
from math import nan

import pytest

from postman_robot.coordination.gauge import ChargeGauge
from postman_robot.site import load_site
from postman_robot.site.model import BatteryModel


@pytest.fixture
def gauge():
    site = load_site(robot="turtlebot")
    return ChargeGauge(dataclasses.replace(site, battery=BatteryModel(0.1, 40, 0.2)))


def hold_volts(gauge, volts, times, docked):
    for time in times:
        gauge.report(time, nan, volts, None)
        charge = gauge.read(time, docked)
    return charge


def test_percentage_then_voltage_then_an_estimate(gauge):
    gauge.report(0, 70, 14.8, False)
    assert gauge.read(0, False)[:2] == (70, "percentage")
    gauge.report(1, nan, 14.8, False)
    assert gauge.read(1, False)[:2] == (45, "voltage")
    assert gauge.read(101, False)[:2] == (35, "estimate")
    assert gauge.read(201, True)[:3] == (55, "estimate", True)


def test_a_brief_sag_is_smoothed(gauge):
    hold_volts(gauge, 15.8, [0], False)
    assert hold_volts(gauge, 13.0, [0.5], False).percent > 70


def test_the_chargers_own_voltage_is_not_taken_for_a_full_battery(gauge):
    hold_volts(gauge, 14.8, range(10), False)
    charge = hold_volts(gauge, 16.6, range(10, 60), True)
    assert charge.charging
    assert charge.percent == pytest.approx(45 + 0.2 * 50)


def test_a_voltage_that_only_recovers_is_not_charging(gauge):
    hold_volts(gauge, 14.7, range(10), False)
    assert not hold_volts(gauge, 14.8, range(10, 80), True).charging
