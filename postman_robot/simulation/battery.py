"""A simulated battery, which charges while the robot stands at the charger."""

import math

from postman_robot.site import Site

CHARGER_REACH_M, STANDING_M_S = 0.5, 0.05


class SimulatedBattery:
    """Drains at the site's rate, and charges at its rate or at once."""

    def __init__(self, site: Site, percent: float = 100.0) -> None:
        self.percent, self.charging = percent, False
        self._model, self._charger = site.battery, site.places[site.charger].pose[:2]
        self._position: tuple[float, float] | None = None

    def advance(self, seconds: float, position: tuple[float, float]) -> None:
        """Let `seconds` pass, at the end of which the robot truly is at `position`."""
        standing = math.dist(position, self._position or position) <= STANDING_M_S * seconds
        self._position = position
        self.charging = standing and math.dist(position, self._charger) <= CHARGER_REACH_M
        if not self.charging:
            self.percent = max(0.0, self.percent - self._model.drain_percent_per_s * seconds)
        elif rate := self._model.charge_percent_per_s:
            self.percent = min(100.0, self.percent + rate * seconds)
        else:
            self.percent = 100.0
