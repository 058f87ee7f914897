"""Small sites without a map, for the tests of coordination."""

from dataclasses import replace

import numpy as np

from postman_robot.coordination.dispatcher import Situation
from postman_robot.coordination.mail_log import MailLog
from postman_robot.simulation.letters import draw_letters
from postman_robot.site.model import BatteryModel, LetterFlow, Place, Site

MAILBOX, CHARGER = 3, 4
THESIS_TRAVEL_S = [
    [0, 39, 62, 34, 40],
    [39, 0, 41, 43, 29],
    [62, 41, 0, 65, 42],
    [34, 43, 65, 0, 44],
    [40, 29, 42, 44, 0],
]
POISSON = tuple(LetterFlow(rate) for rate in (108, 180, 252))
BUNDLES = tuple(LetterFlow(rate, 20) for rate in (108, 180, 252))
PERIODIC = tuple(LetterFlow(every_s=period) for period in (40, 30, 20))
NO_MAIL = (LetterFlow(),) * 3


def site_with(flows=POISSON, travel_s=THESIS_TRAVEL_S, drain=0.25, charge=None, **changes):
    """The thesis's test bed, or a variation of it."""
    offices = [Place(f"office{i + 1}", "office", letters=flow) for i, flow in enumerate(flows)]
    places = (*offices, Place("mailbox", "mailbox"), Place("charger", "charger"))
    site = Site(places, BatteryModel(drain, 60, charge), np.array(travel_s, float))
    return replace(site, **changes)


def mail_of(site, seconds, seed=1):
    return MailLog.of(draw_letters(site, 0, seconds, np.random.default_rng(seed)))


def standing(site, here=CHARGER, waiting=(), time=0.0, carried=0, battery=100.0, **changes):
    """The situation of a robot at a place."""
    letters = np.pad(np.array(waiting, int), (0, len(site.places) - len(waiting)))
    ages_s = np.zeros(len(letters))
    situation = Situation(time, here, site.travel_s[here], letters, ages_s, carried, battery)
    return replace(situation, **changes)


def between(site, travel_s, **changes):
    """The situation of a robot on its way."""
    return replace(standing(site, **changes), here=-1, travel_s=np.array(travel_s, float))
