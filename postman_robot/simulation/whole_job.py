"""The whole job in one process and without ROS: the objects of the graph, called in its order."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.coordination.events import Event
from postman_robot.coordination.gauge import Charge
from postman_robot.coordination.ledger import Ledger
from postman_robot.coordination.legs import Ending, Outcome
from postman_robot.coordination.mail import Mail
from postman_robot.coordination.postman import Postman
from postman_robot.coordination.scorecard import Scorecard
from postman_robot.navigation.pilots import load_pilot
from postman_robot.navigation.skill import Status
from postman_robot.simulation.battery import SimulatedBattery
from postman_robot.simulation.driver import SimulatedDriver
from postman_robot.simulation.letters import LetterStream
from postman_robot.site import Place, Site


class DriverLegs:
    """The postman's legs, on a simulated robot that has no docking manoeuvre."""

    def __init__(self, driver: SimulatedDriver) -> None:
        self._driver = driver
        self._outcome: Outcome | None = None

    def tick(self) -> None:
        """Run one control cycle."""
        step = self._driver.tick()
        if step and step.status is not Status.RUNNING:
            ending = Ending.ARRIVED if step.status is Status.ARRIVED else Ending.FAILED
            self._outcome = Outcome(ending, step.reason)

    def go(self, place: Place) -> None:
        self._outcome = None
        self._driver.go(place.pose[:2], place.yaw)

    def halt(self) -> None:
        self._driver.halt()

    def outcome(self) -> Outcome | None:
        return self._outcome

    def set_docked(self, docked: bool) -> None:
        """Standing at the charger is enough."""

    def docking(self) -> bool:
        return False


class WholeJob:
    """A robot that starts at the charger, full and empty-handed."""

    def __init__(
        self,
        site: Site,
        dispatcher: Dispatcher,
        seed: int = 0,
        navigator: str | Path | None = None,
        on_event: Callable[[Event], None] = lambda event: None,
    ) -> None:
        pilot = load_pilot(navigator or site.policies.get("navigator", "shipped"), site.robot)
        start = site.start_pose()
        self.driver = SimulatedDriver(site.require_map(), site.robot, start, seed, pilot)
        self.ledger, self.scorecard, self.battery = Ledger(), Scorecard(), SimulatedBattery(site)
        self._site, self._letters, self._on_event = site, LetterStream(site, seed), on_event
        self._legs = DriverLegs(self.driver)
        self.postman = Postman(site, dispatcher, Mail(site, self.ledger), self._legs, self._tell)
        self.scorecard.update(self.postman)

    def run_until(self, seconds: float) -> None:
        """Advance to the simulated time `seconds`."""
        base, period_s = self.driver.base, self._site.robot.period_s
        while base.time < seconds - period_s / 2:
            self._legs.tick()
            self.battery.advance(period_s, base.true_pose[:2])
            for arrival in self._letters.until(base.time):
                self.ledger.add(self._site.names[arrival.place], arrival.letters, arrival.time)
            charge = Charge(self.battery.percent, charging=self.battery.charging)
            hold = "the robot is lost" if self.driver.localiser.lost else ""
            self.postman.tick(base.time, charge, self.driver.localiser.pose[:2], hold)
            self.scorecard.update(self.postman)

    def summary(self) -> dict[str, Any]:
        """Return the figures of the run so far."""
        return self.scorecard.summary(self.postman) | {"contacts": self.driver.base.contacts}

    def _tell(self, event: Event) -> None:
        self.scorecard.count(event)
        self._on_event(event)
