"""`postman-robot reproduce tile-world`: table 1 of Buffet, Dutech and Charpillet, and ours."""

import argparse
import json

from postman_robot.cli.seeds import add_seed_arguments, run_all
from postman_robot.cli.text_table import print_table
from postman_robot.learning.intervals import interval

add_arguments = add_seed_arguments


def run(args: argparse.Namespace) -> None:
    """Learn and test every column for each seed, and print the tables."""
    from postman_robot.simulation import tile_world_table as experiment

    tables = run_all(experiment.run_table, range(1, args.seeds + 1), "seeds")
    ours = {name: interval([table[name] for table in tables]) for name in tables[0]}

    def column(title: str, name: str) -> list[str]:
        return [title, *(f"{m:.0f} +- {h:.0f}" for m, h in zip(*ours[name], strict=True))]

    scenes = ["tiles, holes", *(f"{tiles}, {holes}" for tiles, holes in experiment.SCENES)]
    beside = [scenes]
    for name, published in experiment.PUBLISHED.items():
        beside += [[f"{name}: paper", *map(str, published)], column("ours", name)]
    print_table(
        f"Reward per 10,000 steps, with 95% intervals over {args.seeds} seeds",
        list(zip(*beside, column("led mix", "best"), strict=True)),
    )
    titles = {"mixed": "mixed", "noisier": "noisier", "best": "led mix"}
    carried = [column(title, f"{name}_carried") for name, title in titles.items()]
    print_table(
        "With the weights learned on one tile and one hole",
        list(zip(scenes, *carried, strict=True)),
    )
    steps = experiment.WEIGHT_ROUNDS * experiment.WEIGHT_ROUND_STEPS
    print(f"The weights of 'mixed' and 'noisier' are learned in {steps:,} steps.")
    print("The grid and rewards are our own, so the paper's numbers are only a guide.")
    if args.json:
        summary = {
            **{name: mean.round(1).tolist() for name, (mean, _) in ours.items()},
            "intervals": {name: half.round(1).tolist() for name, (_, half) in ours.items()},
            "paper": experiment.PUBLISHED,
            "scenes": experiment.SCENES,
            "seeds": args.seeds,
            "weight_steps": steps,
        }
        print(json.dumps(summary))
