import dataclasses

import pytest

from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.coordination.methods import METHODS
from postman_robot.simulation.battery import SimulatedBattery
from postman_robot.simulation.letters import LetterStream
from postman_robot.simulation.whole_job import WholeJob
from postman_robot.site import OccupancyMap, load_site
from postman_robot.site.model import BatteryModel, LetterFlow


def run(method, seconds, seed=1, **options):
    site = load_site(**options)
    job = WholeJob(site, Dispatcher(site, method), seed)
    job.run_until(seconds)
    return job.summary()


@pytest.mark.parametrize(
    ("method", "robot"), [*((method, None) for method in METHODS), ("rbi", "turtlebot")]
)
def test_mail_is_delivered(method, robot):
    summary = run(method, 900, robot=robot)
    assert summary["letters_delivered"] >= summary["letters_arrived"] / 2 > 0
    assert all(summary["collected_by_office"].values())
    assert (summary["contacts"], summary["failures"]) == (0, 0)
    assert summary["min_battery_percent"] > 0


def test_the_same_seed_gives_the_same_run():
    assert run("rbi", 200) == run("rbi", 200) != run("rbi", 200, seed=2)


def test_a_door_that_closes_for_good_stalls_no_other_office():
    site, events = load_site(), []
    job = WholeJob(site, Dispatcher(site, "rbi"), 1, on_event=events.append)
    free = site.map.free.copy()
    free[152:155, :78] = False
    job.driver.base.set_world(OccupancyMap.from_free(free, 0.05))
    job.run_until(3000)
    summary = job.summary()
    assert {event.place for event in events if event.kind == "failed"} <= {"office1"}
    assert summary["collected_by_office"]["office1"] == summary["contacts"] == 0
    reachable = summary["letters_arrived"] - summary["waiting_by_office"]["office1"]
    assert summary["letters_delivered"] > 0.8 * reachable
    assert summary["min_battery_percent"] > 0


def test_mail_comes_at_its_rates_however_it_is_asked_for():
    site = load_site()
    flows = LetterFlow(every_s=40, batch=2), LetterFlow(360), LetterFlow(360, batch=5)
    places = [dataclasses.replace(p, letters=f) for p, f in zip(site.places, flows, strict=False)]
    site = dataclasses.replace(site, places=(*places, *site.places[3:]))
    at_once, stream = LetterStream(site, 1).until(100_000), LetterStream(site, 1)
    assert at_once == [a for time in range(0, 100_001, 250) for a in stream.until(time)]
    totals = [sum(a.letters for a in at_once if a.place == office) for office in range(3)]
    assert totals == [5000, pytest.approx(10_000, rel=0.03), pytest.approx(10_000, rel=0.07)]


def test_the_battery_charges_only_while_standing_at_the_charger():
    site = dataclasses.replace(load_site(), battery=BatteryModel(1.0, 50, 2.0))
    battery, (x, y) = SimulatedBattery(site, 50.0), site.places[site.charger].position
    levels = []
    for position in ((x + 1, y), (x, y), (x, y), (x + 0.3, y)):
        battery.advance(1.0, position)
        levels.append(battery.percent)
    assert levels == [49, 48, 50, 49]
