"""`postman-robot train thesis-skill`: the thesis's map-free networks, for each place of a site."""

import argparse
from pathlib import Path

from postman_robot.cli.arguments import seed, whole_number
from postman_robot.cli.seeds import run_all
from postman_robot.cli.text_table import print_table

TEST_TRIALS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("--site", type=Path, help="a site with a map (default: the thesis's)")
    parser.add_argument("--seed", type=seed, default=1)
    parser.add_argument(
        "--rounds",
        type=whole_number(1, 100_000),
        default=100,
        help="of 5,000 steps, for each place (default: 100)",
    )
    parser.add_argument("--out", type=Path, required=True, help="the policy file to write")


def run(args: argparse.Namespace) -> None:
    """Train, write the policy, and say how often each place is found."""
    import numpy as np

    from postman_robot.navigation.thesis_pilot import save_pilot
    from postman_robot.site import load_site
    from postman_robot.thesis.skill_training import TEST_STEPS, Trainer, arrivals

    site = load_site(args.site)
    site.require_map()

    def train(place: int) -> tuple[np.ndarray, float]:
        trainer = Trainer(site, place, args.seed)
        weights = trainer.train(args.rounds).weights
        return weights, arrivals(trainer.test(weights, TEST_TRIALS))

    weights, shares = zip(*run_all(train, range(len(site.places)), "places"), strict=True)
    goals = np.array([place.pose[:2] for place in site.places], float)
    save_pilot(args.out, goals, np.array(weights), args.seed)
    print_table(
        f"Arrivals within {TEST_STEPS} steps, in {TEST_TRIALS} fresh trials from the other places",
        [(name, f"{share:.0%}") for name, share in zip(site.names, shares, strict=True)],
    )
    print(f"Wrote {args.out}")
