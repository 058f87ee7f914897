"""How soon `rbi` recovers when one office's mail grows fivefold.

    python benchmarks/coordination_adaptation.py SITE [--policy POLICY] [--offices NAME ...]

For each office, the robot runs 300 errands on the site's mail, and then that office's rate jumps.
Its cost over errands 400 to 600 after the jump is set against that of a policy trained for the new
rates, and told of them, over the same seconds of the same mail.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.coordination.mail_log import MailLog
from postman_robot.coordination.policies import read_policy, shipped_path, write_policy
from postman_robot.coordination.problem import problem_of
from postman_robot.coordination.replay import replay
from postman_robot.coordination.scenes import survey
from postman_robot.coordination.training import tune
from postman_robot.simulation.letters import draw_letters
from postman_robot.site import load_site

GROWTH, BEFORE, WINDOW = 5, 300, (400, 600)


def grown(site, office):
    flow = site.places[office].letters
    every_s = flow.every_s and flow.every_s / GROWTH
    flow = replace(flow, per_hour=flow.per_hour * GROWTH, every_s=every_s)
    places = list(site.places)
    places[office] = replace(places[office], letters=flow)
    return replace(site, places=tuple(places))


def window_costs(site, policy, after, trained, seed):
    """The two robots' costs, summed over the window."""
    trip_s, rng = survey(problem_of(site)).trip_s, np.random.default_rng(seed)
    jump_s, end_s = BEFORE * trip_s, (BEFORE + 1.5 * WINDOW[1]) * trip_s
    later = draw_letters(after, jump_s, end_s, rng)
    mail = MailLog.of(draw_letters(site, 0, jump_s, rng) + later)
    adapting = np.array(list(replay(Dispatcher(site, "rbi", policy), mail, end_s)))
    window = adapting[adapting[:, 0] > jump_s, 0][list(WINDOW)]
    mail = MailLog.of(draw_letters(after, 0, jump_s, rng) + later)
    knowing = np.array(
        list(replay(Dispatcher(after, "rbi", trained), mail, window[1] + 5 * trip_s))
    )
    return [np.diff(np.interp(window, e[:, 0], e[:, 2].cumsum()))[0] for e in (adapting, knowing)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("site")
    parser.add_argument("--policy", help="default: the shipped one")
    parser.add_argument("--offices", nargs="+", help="default: all")
    parser.add_argument("--seeds", type=int, default=20)
    args = parser.parse_args()
    site = load_site(args.site)
    for office in map(site.index, args.offices) if args.offices else site.offices:
        after = grown(site, office)
        tuned = tune(read_policy(shipped_path("rbi"), site), problem_of(after), seed=1)
        with tempfile.TemporaryDirectory() as folder:
            write_policy(trained := Path(folder, "policy.npz"), tuned.policy, after, {})
            runs = [window_costs(site, args.policy, after, trained, s) for s in range(args.seeds)]
        costs = np.array(runs)
        excess = (costs[:, 0] - costs[:, 1]) / costs[:, 1].mean()
        error = 2 * excess.std(ddof=1) / np.sqrt(args.seeds)
        print(f"{site.names[office]}: {excess.mean():+.1%} +- {error:.1%}", flush=True)


if __name__ == "__main__":
    main()
