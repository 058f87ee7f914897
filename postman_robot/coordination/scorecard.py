"""How the job is going: its running cost, and a status that the shells show."""

import math
from collections import Counter
from typing import Any

from postman_robot.coordination.events import Event
from postman_robot.coordination.postman import Postman

STATUS_VERSION = 1


class Scorecard:
    """Follows a postman through its events and ticks."""

    def __init__(self) -> None:
        self._events: Counter[str] = Counter()
        self.seconds, self._time = 0.0, math.nan
        self._cost = self._total_cost = 0.0
        self._min_battery = 100.0

    def count(self, event: Event) -> None:
        """Note an event."""
        self._events[event.kind] += 1

    def update(self, postman: Postman) -> None:
        """Add the time since the last update to the cost."""
        site, mail, percent = postman.site, postman.mail, postman.charge.percent
        passed_s = 0.0 if math.isnan(self._time) else postman.time - self._time
        self.seconds += passed_s
        self._total_cost += self._cost * passed_s
        shortfall = max(0.0, site.battery.threshold_percent - percent)
        self._cost = float(mail.waiting.sum() + site.cost.carried * mail.carried)
        self._cost += site.cost.low_battery * shortfall
        self._time, self._min_battery = postman.time, min(self._min_battery, percent)

    def summary(self, postman: Postman) -> dict[str, Any]:
        """Return the figures of the run so far."""
        site, mail = postman.site, postman.mail
        return {
            "seconds": round(self.seconds, 3),
            "letters_arrived": mail.arrived,
            "letters_waiting": int(mail.waiting.sum()),
            "letters_carried": mail.carried,
            "letters_delivered": mail.delivered,
            "cost": round(self._total_cost / self.seconds if self.seconds else 0.0, 3),
            "min_battery_percent": round(self._min_battery, 2),
            "errands": self._events["reached"],
            "interruptions": self._events["interrupted"],
            "failures": self._events["failed"],
            "waiting_by_office": {site.names[i]: int(mail.waiting[i]) for i in site.offices},
            "collected_by_office": {site.names[i]: int(mail.collected[i]) for i in site.offices},
        }

    def status(self, postman: Postman) -> dict[str, Any]:
        """Return the summary with what the robot is doing now and why, ready for JSON."""
        errand, names = postman.errand, postman.site.names
        decision = errand.decision if errand else None
        return self.summary(postman) | {
            "version": STATUS_VERSION,
            "time": postman.time,
            "phase": postman.phase,
            "paused": postman.paused,
            "hold": postman.hold,
            "alarm": postman.alarm,
            "errand": names[errand.place] if errand else None,
            "reason": decision.reason if decision else "",
            "indexes": _finite(zip(names, decision.indexes, strict=True)) if decision else {},
            "values": _finite(decision.values.items()) if decision else {},
            "position": postman.position,
            "cost_now": round(self._cost, 3),
            "battery_percent": round(postman.charge.percent, 2),
            "battery_source": postman.charge.source,
            "charging": postman.charge.charging,
        }


def _finite(pairs: Any) -> dict[str, float | None]:
    return {name: round(float(value), 4) if math.isfinite(value) else None for name, value in pairs}
