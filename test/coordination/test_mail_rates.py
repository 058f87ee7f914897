import numpy as np
import pytest
from errand_sites import BUNDLES, NO_MAIL, PERIODIC, POISSON, mail_of, site_with

from postman_robot.coordination.mail_rates import MailRates
from postman_robot.coordination.problem import problem_of
from postman_robot.site.model import LetterFlow


def estimates(stated, true, seconds):
    """The rates of the three offices, every 200 s, and the filter at the end."""
    rates, found = MailRates(problem_of(site_with(stated)), 0.0), []
    mail = mail_of(site_with(true), seconds)
    for now in range(200, seconds + 1, 200):
        for row in np.flatnonzero((mail.times > now - 200) & (mail.times <= now)):
            rates.observe(mail.times[row], mail.places[row], mail.counts[row])
        rates.update(now)
        found.append(rates.estimate(now)[0][:3] * 3600)
    return np.array(found), rates


@pytest.mark.parametrize("flows", [POISSON, BUNDLES, PERIODIC])
def test_luck_hardly_moves_rates_that_were_stated_rightly(flows):
    errors = estimates(flows, flows, 60_000)[0] / [flow.per_second * 3600 for flow in flows] - 1
    assert np.abs(errors).mean() < 0.03


@pytest.mark.parametrize(
    ("stated", "true"),
    [
        (POISSON, LetterFlow(540)),
        (POISSON, LetterFlow(540, batch=5)),
        (POISSON, LetterFlow(0)),
        (BUNDLES, LetterFlow(540, batch=20)),
        (NO_MAIL, LetterFlow(100)),
        (PERIODIC, LetterFlow(every_s=8)),
        (PERIODIC, LetterFlow(450)),
        (PERIODIC, LetterFlow(0)),
    ],
)
def test_a_wrong_rate_is_learned(stated, true):
    found = estimates(stated, (true, *stated[1:]), 12_000)[0][-1, 0]
    assert found == pytest.approx(true.per_second * 3600, rel=0.25, abs=2)


def test_a_new_period_is_timed():
    rates = estimates(PERIODIC, (LetterFlow(every_s=80), *PERIODIC[1:]), 400)[1]
    assert rates.estimate(420)[1][0] and rates.phases(420)[0] == pytest.approx(0.25)


def test_letters_told_one_by_one_at_one_instant_are_one_bundle():
    rates = MailRates(problem_of(site_with(BUNDLES)), 0.0)
    for time in np.repeat(np.arange(1, 30) * 667.0, 20):
        rates.observe(time, 0, 1)
    assert rates.batches[0] == pytest.approx(20)
