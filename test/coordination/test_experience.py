import numpy as np
import pytest
from errand_sites import CHARGER, POISSON, site_with

from postman_robot.coordination.experience import KIND, Experience
from postman_robot.learning.policy_file import PolicyError, save_policy
from postman_robot.site.model import Handover, LetterFlow


def seasoned(site):
    """After a while on a site where trips take half as long again and office1 is busy."""
    experience = Experience(site)
    for turn in range(1, 41):
        experience.observe_trip(CHARGER, 0, 60 + site.handover.dwell_s)
        experience.observe_drain(19.5, 60)
        for second in range(10):
            experience.mail.observe(60.0 * turn - 6 * second, 0, 1)
    experience.let_pass(2400, 2400)
    return experience


def test_times_and_drain_are_learned_and_the_pace_carries_to_other_ways():
    problem = seasoned(site_with(handover=Handover(dwell_s=5))).problem(2400)
    assert problem.errand_s[[CHARGER, 0], [0, CHARGER]] == pytest.approx([65, 60], rel=0.02)
    assert problem.errand_s[1, 2] == pytest.approx(1.5 * 41 + 5, rel=0.05)
    assert problem.errand_s[1, 1] == 10 and problem.drain == pytest.approx(0.325, rel=0.01)


def test_an_errand_with_nothing_to_hand_over_does_not_seem_fast():
    experience = Experience(site_with(handover=Handover(dwell_s=120)))
    for seconds in (40, 160, 40):
        experience.observe_trip(CHARGER, 0, seconds)
    assert experience.problem(0).errand_s[CHARGER, 0] == pytest.approx(160)


def test_one_blocked_trip_or_a_battery_swap_teaches_little():
    experience = Experience(site_with())
    experience.observe_trip(CHARGER, 0, 5000)
    experience.observe_drain(-70, 40)
    problem = experience.problem(0)
    assert problem.errand_s[CHARGER, 0] < 60 and problem.drain == 0.25


def test_a_saved_state_resumes(tmp_path):
    old, new = seasoned(site_with()), Experience(site_with())
    old.save(tmp_path / "state")
    new.resume(tmp_path / "state")
    for was, now in zip(old.problem(2400), new.problem(0), strict=True):
        np.testing.assert_allclose(now, was, rtol=1e-5)
    assert new.problem(0).rates[0] == pytest.approx(1 / 6, rel=0.15)


def test_an_edit_of_the_site_overrides_only_what_it_changes(tmp_path):
    seasoned(site_with()).save(tmp_path / "state")
    new = Experience(site_with((LetterFlow(36), *POISSON[1:])))
    new.resume(tmp_path / "state")
    problem = new.problem(0)
    assert problem.rates[0] == pytest.approx(0.01, rel=0.2) and problem.drain > 0.3


def test_a_damaged_state_is_refused(tmp_path):
    save_policy(tmp_path / "state", KIND, {}, {})
    with pytest.raises(PolicyError, match="damaged"):
        Experience(site_with()).resume(tmp_path / "state")
