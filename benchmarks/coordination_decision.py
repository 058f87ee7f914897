"""How long `Dispatcher.choose` takes on invented sites of several sizes.

python benchmarks/coordination_decision.py
"""

import time

import numpy as np

from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.coordination.mail_log import MailLog
from postman_robot.coordination.methods import METHODS
from postman_robot.coordination.replay import replay
from postman_robot.simulation.letters import draw_letters
from postman_robot.simulation.random_sites import random_problem
from postman_robot.site.model import BatteryModel, LetterFlow, Place, Site

SECONDS = 60_000


class TimedDispatcher(Dispatcher):
    def __init__(self, *args):
        super().__init__(*args)
        self.took_s = []

    def choose(self, situation):
        start = time.thread_time()
        decision = super().choose(situation)
        self.took_s.append(time.thread_time() - start)
        return decision


def invented_site(offices):
    travel_s = random_problem(np.random.default_rng(1), offices).errand_s
    flow = LetterFlow(per_hour=400 / offices, batch=3)
    places = [Place(f"office{i}", "office", letters=flow) for i in range(offices)]
    places += [Place("mailbox", "mailbox"), Place("charger", "charger")]
    return Site(tuple(places), BatteryModel(0.015, 60), travel_s)


def main():
    for offices in (3, 50, 1000):
        site = invented_site(offices)
        mail = MailLog.of(draw_letters(site, 0, SECONDS, np.random.default_rng(1)))
        for method in METHODS:
            dispatcher = TimedDispatcher(site, method)
            start = time.thread_time()
            errands = list(replay(dispatcher, mail, SECONDS))
            whole = (time.thread_time() - start) / len(errands) * 1e3
            median, high = np.percentile(dispatcher.took_s, (50, 99)) * 1e3
            cost = sum(errand.cost for errand in errands) / errands[-1].time
            print(
                f"{offices:4} offices, {method:9} median {median:.3f} ms, 99% {high:.3f} ms;"
                f" {whole:.3f} ms an errand with learning and the model; cost {cost:.1f}"
            )


if __name__ == "__main__":
    main()
