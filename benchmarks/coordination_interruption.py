"""What interrupting errands gains, and how much it dithers, with the robot really driving.

    python benchmarks/coordination_interruption.py [--site SITE] [--batch N] --margins inf 4 0

A margin is the hysteresis, and inf means no interruption. A dither is an interruption that goes
back to an errand given up since the robot last reached a place, and a return is one that goes back
to that place. Every margin gets the same mail.
"""

import argparse
from dataclasses import replace

import numpy as np

from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.coordination.methods import METHODS
from postman_robot.simulation.whole_job import WholeJob
from postman_robot.site import load_site


def drive(site, method, margin, seconds, seed):
    """The cost, and the numbers of errands finished, interruptions, dithers and returns."""
    dispatcher, events = Dispatcher(site, method), []
    dispatcher.hysteresis = margin
    job = WholeJob(site, dispatcher, seed, on_event=events.append)
    job.run_until(seconds)
    given_up, last, dithers, returns = set(), None, 0, 0
    for event in events:
        if event.kind == "interrupted":
            given_up.add(event.place)
        elif event.kind in ("reached", "failed"):
            given_up, last = set(), event.place
        dithers += event.kind == "errand" and event.place in given_up
        returns += event.kind == "errand" and bool(given_up) and event.place == last
    kinds = [event.kind for event in events]
    return job.summary()["cost"], *map(kinds.count, ("reached", "interrupted")), dithers, returns


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--site")
    parser.add_argument("--batch", type=int, help="bring the same mail in bundles of this size")
    parser.add_argument("--method", choices=METHODS, default="rbi")
    parser.add_argument("--margins", type=float, nargs="+", required=True)
    parser.add_argument("--seconds", type=float, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    site = load_site(args.site)
    if args.batch:
        places = (replace(p, letters=replace(p.letters, batch=args.batch)) for p in site.places)
        site = replace(site, places=tuple(places))
    for margin in args.margins:
        cost, *counts = drive(site, args.method, margin, args.seconds, args.seed)
        interruptions, dithers, returns = np.array(counts[1:]) / counts[0] * 100
        print(
            f"margin {margin:g}: cost {cost:.2f}; per 100 errands,"
            f" {interruptions:.1f} interruptions, {dithers:.1f} dithers, {returns:.1f} returns",
            flush=True,
        )


if __name__ == "__main__":
    main()
