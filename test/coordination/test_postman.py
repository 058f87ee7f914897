import dataclasses

import pytest

from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.coordination.gauge import Charge
from postman_robot.coordination.ledger import Ledger
from postman_robot.coordination.legs import Ending, Outcome
from postman_robot.coordination.mail import Mail
from postman_robot.coordination.postman import Postman
from postman_robot.site import load_site
from postman_robot.site.model import Handover


class Bench:
    """Legs that take five seconds to anywhere, and a charger that works unless told otherwise."""

    def __init__(self, percent=100.0, **changes):
        self.site = dataclasses.replace(load_site(), **changes)
        self.time, self.percent, self.live, self.arrives = 0.0, percent, True, True
        self.at, self.goal, self.docks, self.events = self.site.places[-1], None, [], []
        ledger = Ledger()
        ledger.add("office1", 4, 0.0)
        dispatcher = Dispatcher(self.site, "heuristic")
        mail = Mail(self.site, ledger)
        self.postman = Postman(self.site, dispatcher, mail, self, self.events.append)

    def go(self, place):
        self.goal, self.due = place, self.time + 5

    def halt(self):
        self.goal = None

    def outcome(self):
        if self.time < self.due or not self.arrives:
            return None
        self.at, self.goal = self.goal, None
        return Outcome(Ending.ARRIVED)

    def set_docked(self, docked):
        self.docks.append(docked)

    def docking(self):
        return False

    def run(self, seconds, hold=""):
        for _ in range(seconds):
            self.time += 1
            charging = self.live and self.at.kind == "charger" and self.postman.docked
            self.percent = min(100.0, self.percent + 10 * charging)
            self.postman.tick(self.time, Charge(self.percent, "", charging), self.at.position, hold)

    def told(self, kind):
        return [event for event in self.events if event.kind == kind]


def test_a_pickup_takes_its_dwell():
    bench = Bench(handover=Handover(dwell_s=7))
    bench.run(60)
    assert bench.told("collected")[0].time == bench.told("reached")[0].time + 7
    assert bench.postman.mail.delivered == 4


def test_only_a_confirmed_handover_moves_letters():
    bench = Bench(handover=Handover(confirm=True, timeout_s=10))
    assert not bench.postman.confirm()
    bench.run(100)
    assert "not confirmed" in bench.told("failed")[0].detail
    assert bench.postman.mail.waiting[0] == 4
    for _ in range(2000):
        bench.postman.confirm()
        bench.run(1)
    assert bench.postman.mail.delivered == 4


def test_a_dead_charger_is_retried_and_reported_until_it_works():
    bench = Bench(percent=30.0)
    bench.live = False
    bench.run(70)
    assert bench.docks[:5] == [True, False, True, False, True]
    assert "not charging" in bench.postman.alarm
    bench.live = True
    bench.run(300)
    assert (bench.postman.alarm, bench.postman.mail.delivered) == ("", 4)


@pytest.mark.parametrize("how", ["pause", "hold"])
def test_a_pause_or_hold_halts_the_drive_and_is_no_failure(how):
    bench = Bench()
    bench.run(2)
    assert bench.goal
    bench.postman.set_paused(how == "pause")
    bench.run(50, hold="lost" if how == "hold" else "")
    assert (bench.goal, bench.postman.mail.carried) == (None, 0)
    bench.postman.set_paused(False)
    bench.run(30)
    assert (bench.postman.mail.delivered, bench.told("failed")) == (4, [])


def test_a_paused_robot_goes_where_it_is_sent_and_stays():
    bench = Bench()
    bench.postman.set_paused(True)
    bench.postman.send_to(2)
    bench.run(60)
    assert [event.place for event in bench.told("errand")] == ["office3"]
    assert (bench.at.name, bench.goal) == ("office3", None)


def test_the_first_drive_from_the_charger_undocks():
    bench = Bench()
    bench.run(8)
    assert (bench.docks, len(bench.told("errand"))) == ([False], 2)


def test_a_drive_that_never_ends_is_given_up():
    bench = Bench()
    bench.arrives = False
    bench.run(300)
    assert bench.told("failed")[0].detail.startswith("not there after")
