"""The state of charge, from whatever the base reports."""

import math
from typing import NamedTuple

import numpy as np

from postman_robot.coordination.problem import NEARLY_FULL
from postman_robot.site import Site

RISE_PERCENT = 0.5
SILENT_AFTER_S, VOLTAGE_SMOOTHING_S, STATUS_PATIENCE_S = 15.0, 5.0, 15.0


class Charge(NamedTuple):
    """`source` is percentage, voltage or estimate. Charging should show within `patience_s`."""

    percent: float
    source: str = "percentage"
    charging: bool = False
    patience_s: float = STATUS_PATIENCE_S


class ChargeGauge:
    """Uses the base's percentage, else its voltage, else an estimate from running time."""

    def __init__(self, site: Site, percent: float = 100.0) -> None:
        self._battery, self._curve = site.battery, np.array(site.robot.battery_curve)
        self._percent, self._time = percent, math.nan
        self._measured, self._measured_at, self._source = math.nan, -math.inf, "estimate"
        self._said_charging: bool | None = None
        self._reported_at = -math.inf
        self._docked_level, self._rose_at = math.nan, -math.inf

    def report(self, time: float, percent: float, volts: float, charging: bool | None) -> None:
        """Take a reading, with NaN or None for what the base does not know."""
        self._said_charging, self._reported_at = charging, time
        if 0 <= percent <= 100:
            self._measured, self._source = percent, "percentage"
        elif volts > 0 and len(self._curve):
            percent = float(np.interp(volts, self._curve[:, 0], self._curve[:, 1]))
            if self._source == "voltage":  # it sags whenever the motors pull
                keep = math.exp(-(time - self._measured_at) / VOLTAGE_SMOOTHING_S)
                percent += keep * (self._measured - percent)
            self._measured, self._source = percent, "voltage"
        else:
            return
        self._measured_at = time

    def read(self, time: float, docked: bool) -> Charge:
        """Return the charge now. `docked` says whether the robot should be charging."""
        first = math.isnan(self._time)
        seconds, self._time = 0.0 if first else time - self._time, time
        rate = self._battery.charge_percent_per_s
        # A real battery is never full at once: with no stated rate, it fills as it drains.
        likely_rate = rate or self._battery.drain_percent_per_s or 1.0
        if time - self._reported_at > SILENT_AFTER_S:
            self._said_charging = None
        if time - self._measured_at > SILENT_AFTER_S:
            charging = docked and self._said_charging is not False
            change = likely_rate if charging else -self._battery.drain_percent_per_s
            self._percent = min(100.0, max(0.0, self._percent + change * seconds))
            return Charge(self._percent, "estimate", charging)

        ceiling = math.inf
        if self._source == "voltage" and docked and rate and not first:
            ceiling = self._percent + rate * seconds  # on a charger, the voltage says full at once
        self._percent = min(self._measured, ceiling)
        if self._said_charging is not None:
            return Charge(self._percent, self._source, self._said_charging)
        patience_s = max(30.0, 2 / likely_rate)
        return Charge(self._percent, self._source, self._rising(docked, patience_s), patience_s)

    def _rising(self, docked: bool, patience_s: float) -> bool:
        if not docked or math.isnan(self._docked_level):
            self._docked_level, self._rose_at = self._measured, -math.inf
        elif self._measured >= self._docked_level + RISE_PERCENT:
            self._docked_level, self._rose_at = self._measured, self._time
        self._docked_level = min(self._docked_level, self._measured)
        return docked and (self._measured >= NEARLY_FULL or self._time - self._rose_at < patience_s)
