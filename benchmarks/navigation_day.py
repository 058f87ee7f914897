"""A working day of errands among people: contacts, position error and the time of a control cycle.

    python benchmarks/navigation_day.py SITE [--hours 8] [--people 12] [--seed 1]

One robot drives between the site's places in random order, and is never told its pose again.
"""

import argparse
import json
import math
import time
from collections import Counter

import numpy as np

from postman_robot.navigation.pilots import load_pilot
from postman_robot.navigation.skill import Status
from postman_robot.simulation.driver import SimulatedDriver
from postman_robot.simulation.trial_routes import random_paths
from postman_robot.site import load_map, load_site


def main() -> None:
    """Print the day's figures as JSON."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site")
    parser.add_argument("--hours", type=float, default=8)
    parser.add_argument("--people", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--policy", default="shipped")
    parser.add_argument("--world", help="a map with things that the site's map lacks")
    args = parser.parse_args()
    site, random = load_site(args.site), np.random.default_rng(args.seed)
    robot, places = site.robot, [place.position for place in site.places]
    world = load_map(args.world) if args.world else site.map
    pilot = load_pilot(args.policy, robot)
    driver = SimulatedDriver(site.map, robot, (*places[0], 0.0), args.seed, pilot, world)
    base, cycles = driver.base, round(args.hours * 3600 * robot.control_hz)
    for path in random_paths(world, robot, args.people, args.seed):
        base.add_person(path, random.uniform(0.6, 1.4))

    errors, seconds, outcomes = np.zeros(cycles), np.zeros(cycles), Counter[str]()
    step, here, lost, guarded, meetings = None, 0, 0, 0, 0
    for cycle in range(cycles):
        if step is None or step.status is not Status.RUNNING:
            here = (here + random.integers(1, len(places))) % len(places)
            driver.go(places[here])
        start = time.thread_time()
        step = driver.control()
        seconds[cycle] = time.thread_time() - start
        errors[cycle] = math.dist(base.true_pose[:2], driver.localiser.pose[:2])
        lost, guarded = lost + driver.localiser.lost, guarded + bool(driver.verdict.reason)
        if cycle % 10 == 0:
            meetings += (np.linalg.norm(base.people - base.true_pose[:2], axis=1) < 1.5).any()
        if step.status is not Status.RUNNING:
            outcomes[step.reason or "arrived"] += 1
        base.step(*driver.verdict.velocity)
    figures = {
        "errands": outcomes,
        "contacts": base.contacts,
        "share_with_a_person_within_1.5_m": round(10 * meetings / cycles, 3),
        "error_m_p50_p99_max": np.percentile(errors, [50, 99, 100]).round(3).tolist(),
        "lost_s": lost * robot.period_s,
        "guarded_share": round(guarded / cycles, 4),
        "cycle_ms_p50_p99_p99.9": (1e3 * np.percentile(seconds, [50, 99, 99.9])).round(3).tolist(),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
