from dataclasses import replace

import numpy as np
import pytest
from errand_sites import (
    BUNDLES,
    CHARGER,
    MAILBOX,
    NO_MAIL,
    POISSON,
    THESIS_TRAVEL_S,
    between,
    mail_of,
    site_with,
    standing,
)

from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.coordination.mail_log import MailLog
from postman_robot.coordination.methods import LEARNED_METHODS, METHODS
from postman_robot.coordination.replay import replay, summarise
from postman_robot.site import load_site
from postman_robot.site.model import CostWeights, LetterFlow

SITE = site_with(BUNDLES)


def run(site, method="rbi", seconds=20_000, world=None, mail=None):
    mail = mail or mail_of(world or site, seconds)
    return list(replay(Dispatcher(site, method), mail, seconds, world))


def test_an_unknown_method_lists_the_known_ones():
    with pytest.raises(ValueError, match="rbi, hq, weighed, heuristic"):
        Dispatcher(SITE, "best")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("charge", [None, 0.5])
def test_it_never_strands_itself_when_the_battery_drains_faster_than_stated(method, charge):
    site = site_with(drain=0.5, charge=charge, cost=CostWeights(low_battery=0))
    world = replace(site, battery=replace(site.battery, drain_percent_per_s=0.65))
    errands = run(site, method, world=world)
    assert min(errand.battery for errand in errands) > 0
    assert {errand.place for errand in errands[-100:]} == set(range(5))


def test_an_office_out_of_range_is_named_and_does_not_stall_the_others(caplog):
    travel_s = np.array(THESIS_TRAVEL_S)
    travel_s[0, :] = travel_s[:, 0] = 190
    errands = run(site_with(travel_s=travel_s))
    assert {errand.place for errand in errands[-50:]} == {1, 2, MAILBOX, CHARGER}
    assert "office1" in caplog.text


@pytest.mark.parametrize("method", LEARNED_METHODS)
def test_it_stays_at_the_charger_with_no_mail_and_settles_when_mail_stops(method):
    assert {errand.place for errand in run(site_with(NO_MAIL), method, 3000)} == {CHARGER}
    errands = run(site_with(), method, 6000, mail=MailLog.of([(5, 0, 1)]))
    assert {errand.place for errand in errands if errand.time > 4000} == {CHARGER}
    assert MAILBOX in [errand.place for errand in errands]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("charge", [None, 1.0])
def test_no_letter_waits_past_the_bound_at_a_quiet_distant_office(method, charge):
    travel_s = np.array(THESIS_TRAVEL_S)
    travel_s[0, :] = travel_s[:, 0] = 200
    site = site_with((LetterFlow(2), LetterFlow(900), LetterFlow(900)), travel_s, 0.1, charge)
    free, bound = (run(replace(site, max_wait_s=limit), method) for limit in (1e9, 900))
    assert summarise(bound)["longest_wait_s"] <= 900 < summarise(free)["longest_wait_s"]


def test_a_bound_that_cannot_be_kept_still_lets_mail_be_posted():
    errands = run(site_with(max_wait_s=20))
    assert {errand.place for errand in errands[-25:]} == set(range(5))
    assert summarise(errands)["cost"] < 35


@pytest.mark.parametrize("method", METHODS)
def test_a_failed_errand_is_retried_later_and_the_others_are_served_meanwhile(method):
    dispatcher, waiting = Dispatcher(SITE, method), (60, 20)
    assert dispatcher.choose(standing(SITE, waiting=waiting, time=0)).place in (0, 1)
    stuck = between(SITE, [5, 35, 58, 30, 36], waiting=waiting, time=50, battery=90)
    dispatcher.record(CHARGER, 0, 50, False, stuck)
    decision = dispatcher.choose(stuck)
    assert decision.place == 1 and np.isfinite(decision.indexes).all()
    assert dispatcher.choose(replace(stuck, time=160)).place == 0


@pytest.mark.parametrize("method", METHODS)
def test_a_place_with_no_way_to_it_is_not_chosen(method):
    dispatcher = Dispatcher(SITE, method)
    assert dispatcher.choose(between(SITE, [np.inf, 9, 9, 9, 9], waiting=(90, 20))).place == 1
    decision = dispatcher.choose(between(SITE, [np.inf] * 5, waiting=(90, 20)))
    assert decision.place == CHARGER and np.isfinite(decision.indexes).all()


@pytest.mark.parametrize("method", METHODS)
def test_an_errand_that_drags_on_turns_back_in_time(method):
    dispatcher = Dispatcher(SITE, method, interrupt=False)
    dispatcher.choose(standing(SITE, waiting=(20,)))
    for time in range(1, 400):
        stuck = between(SITE, [5, 35, 58, 30, 36], waiting=(20,), time=time, battery=100 - time / 4)
        if decision := dispatcher.reconsider(stuck, 0):
            break
    assert decision.place == CHARGER and 1.3 * 36 / 4 < stuck.battery_percent < 20


@pytest.mark.parametrize("method", LEARNED_METHODS)
def test_only_a_clearly_better_errand_interrupts(method):
    eager, steady = (Dispatcher(SITE, method, interrupt=choice) for choice in (True, False))
    way = [30, 10, 45, 40, 25]
    assert eager.reconsider(between(SITE, way, waiting=(20, 80)), 0).place == 1
    assert steady.reconsider(between(SITE, way, waiting=(20, 80)), 0) is None
    scenes = [between(SITE, way, waiting=(20, letters)) for letters in range(80)]
    first_better = next(scene for scene in scenes if eager.choose(scene).place == 1)
    assert eager.reconsider(first_better, 0) is None


@pytest.mark.parametrize(
    ("origin", "letters", "returns"), [(1, 3, False), (1, 30, True), (4, 0, False)]
)
def test_it_goes_back_to_the_place_just_left_only_for_a_whole_load(origin, letters, returns):
    site = site_with()
    dispatcher = Dispatcher(site, "rbi")
    dispatcher.hysteresis = -np.inf
    dispatcher.choose(standing(site, origin, waiting=(1,)))
    way = np.where(np.arange(5) == origin, 3, site.travel_s[origin])
    situation = between(site, way, waiting=(0, letters), battery=100 if letters else 45)
    assert Dispatcher(site, "rbi").choose(situation).place == origin
    assert (dispatcher.reconsider(situation, 0) is not None) == returns


@pytest.mark.parametrize("method", LEARNED_METHODS)
def test_a_charged_robot_sets_off_at_launch_if_mail_is_likely(method):
    site = load_site()
    assert Dispatcher(site, method).choose(standing(site)).place != site.charger


def test_hq_shows_a_value_for_each_sub_behaviour_and_follows_the_best():
    decision = Dispatcher(SITE, "hq").choose(standing(SITE, here=0, carried=80))
    assert set(decision.values) == {"collect", "post", "charge", "wait"}
    assert decision.place == MAILBOX and max(decision.values, key=decision.values.get) == "post"


def test_the_reason_names_the_rule_that_overrode_the_policy():
    site = site_with(cost=CostWeights(low_battery=0), max_wait_s=1000)
    dispatcher = Dispatcher(site, "weighed")
    assert dispatcher.choose(standing(site, 1, (90,))).reason == "highest index"
    assert "battery" in dispatcher.choose(standing(site, 1, (90,), battery=15)).reason
    old = standing(site, 1, (90, 0, 1), oldest_wait_s=np.array([5, 0, 950, 0, 0]))
    assert (dispatcher.choose(old).place, dispatcher.choose(old).reason) == (2, "a letter is due")


def test_what_is_learned_survives_a_restart_with_a_new_clock(tmp_path):
    site, path = site_with(), tmp_path / "state.npz"
    world = site_with((LetterFlow(540), *POISSON[1:]), np.array(THESIS_TRAVEL_S) * 1.2, 0.3)
    list(replay(Dispatcher(site, "rbi", state_path=path), mail_of(world, 9000), 9000, world))
    resumed = Dispatcher(site, "rbi", state_path=path)
    for time in (1.8e9, 0):
        resumed.choose(standing(site, time=time))
        problem = resumed.outlook.problem
        learned = problem.rates[0], problem.errand_s[0, 1], problem.drain
        assert learned == pytest.approx((0.15, 1.2 * 39, 0.3), rel=0.08)


def test_a_state_that_cannot_be_saved_does_not_stop_the_robot(tmp_path, caplog):
    (tmp_path / "file").touch()
    dispatcher = Dispatcher(SITE, "rbi", state_path=tmp_path / "file" / "state.npz")
    assert len(list(replay(dispatcher, mail_of(SITE, 500), 500))) > 5
    assert "not saved" in caplog.text
