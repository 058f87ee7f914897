"""postman-robot evaluate coordinator"""

import argparse
import csv
import json
from pathlib import Path

from postman_robot.cli.arguments import seed
from postman_robot.coordination.methods import LEARNED_METHODS

_MOST_SECONDS, _MOST_DRAWN_BUNDLES = 1e8, 5e6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("--site", help="default: the thesis's building")
    parser.add_argument(
        "--policy", help="a policy file, 'shipped' or 'heuristic' (default: the site's own)"
    )
    parser.add_argument(
        "--method", choices=LEARNED_METHODS, help="which shipped or own policy (default: rbi)"
    )
    parser.add_argument(
        "--letters", type=Path, help="a CSV log with time_s, office and count (default: drawn)"
    )
    parser.add_argument("--seconds", type=_seconds, default=200_000.0)
    parser.add_argument("--seed", type=seed, default=1, help="of the mail, when it is drawn")
    parser.add_argument("--trace", type=Path, help="write each errand's time_s and place here")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def run(args: argparse.Namespace) -> None:
    """Run a coordinator on the errand model, as it runs on the robot, and print its cost."""
    import numpy as np
    from tqdm import tqdm

    from postman_robot.coordination.dispatcher import Dispatcher
    from postman_robot.coordination.mail_log import MailLog, read_mail_log
    from postman_robot.coordination.policies import read_policy, shipped_path
    from postman_robot.coordination.replay import replay, summarise
    from postman_robot.learning.atomic import atomic_write
    from postman_robot.simulation.letters import draw_letters
    from postman_robot.site import InputError, load_site
    from postman_robot.site.table import inert

    site = load_site(args.site)
    method, path = args.method or "rbi", args.policy
    if path == "heuristic":
        method, path = path, None
    elif path == "shipped":
        path = shipped_path(method)
    elif path:
        method = read_policy(path, site, args.method).method
    dispatcher = Dispatcher(site, method, path)

    if args.letters:
        mail = read_mail_log(args.letters, site)
    else:
        bundles = args.seconds * sum(p.letters.per_second / p.letters.batch for p in site.places)
        if bundles > _MOST_DRAWN_BUNDLES:
            cause = f"{bundles:.0f} bundles of mail are over the limit of {_MOST_DRAWN_BUNDLES:.0f}"
            raise InputError(site.path, f"{cause}; give fewer --seconds")
        mail = MailLog.of(draw_letters(site, 0, args.seconds, np.random.default_rng(args.seed)))

    errands = []
    with tqdm(total=args.seconds, unit="s", unit_scale=True, delay=1, leave=False) as progress:
        for errand in replay(dispatcher, mail, args.seconds):
            progress.update(errand.time - progress.n)
            errands.append(errand)
    if args.trace:
        names = list(map(inert, site.names))
        with atomic_write(args.trace, "w") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(("time_s", "place"))
            writer.writerows((f"{errand.time:.12g}", names[errand.place]) for errand in errands)
    summary = {"method": method, **summarise(errands)}
    lines = (f"{name.replace('_', ' '):<20} {value}" for name, value in summary.items())
    print(json.dumps(summary) if args.json else "\n".join(lines))


def _seconds(text: str) -> float:
    if not 0 < float(text) <= _MOST_SECONDS:
        raise argparse.ArgumentTypeError(f"expected more than 0 and at most {_MOST_SECONDS:.0f}")
    return float(text)
