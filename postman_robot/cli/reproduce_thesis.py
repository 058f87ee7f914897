"""`postman-robot reproduce thesis`: its coordination tables, its skill and their curves."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from postman_robot.cli.arguments import whole_number
from postman_robot.cli.seeds import add_seed_arguments, run_all
from postman_robot.cli.text_table import print_table
from postman_robot.learning.intervals import median_interval

if TYPE_CHECKING:
    from postman_robot.thesis.experiments import Ratios, SkillRun

RUNAWAY = 2.0  # times the hand-coded rule's cost
TEMPERATURE = 0.05  # the size of a middling reward


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options. The defaults are the thesis's."""
    add_seed_arguments(parser)
    add = parser.add_argument
    add("--out", type=Path, default=Path("thesis-figures"), help="the folder for the pictures")
    add("--decisions", type=whole_number(100, 10**7), default=50_000, help="in each run")
    add("--rounds", type=whole_number(1, 1000), default=40, help="of the skill's training")
    add("--rule", choices=("q", "sarsa"), default="q", help="the coordinators' update rule")
    add("--traces", choices=("accumulating", "replacing"), default="accumulating")
    add("--exploration", choices=("epsilon-greedy", "boltzmann"), default="epsilon-greedy")


def run(args: argparse.Namespace) -> None:
    """Run the experiments, print their tables and draw their pictures."""
    from functools import partial

    from postman_robot.learning.value_learner import Settings
    from postman_robot.site import load_site
    from postman_robot.thesis import experiments, figures

    args.out.mkdir(parents=True, exist_ok=True)
    settings = Settings(
        sarsa=args.rule == "sarsa",
        replacing=args.traces == "replacing",
        temperature=TEMPERATURE * (args.exploration == "boltzmann"),
    )
    seeds, summary, runs = range(1, args.seeds + 1), {"seeds": args.seeds}, {}
    print(f"Figures are medians over {args.seeds} seeds, with their 95% intervals.\n")
    for mail, published in experiments.PUBLISHED.items():
        task = experiments.thesis_task(mail, args.decisions, settings)
        runs[mail] = run_all(partial(experiments.coordinate, task), seeds, mail)
        title = f"{mail.capitalize()} mail: cost over the hand-coded rule's"
        summary[mail] = _report_ratios(
            f"{title}, {args.decisions:,} decisions", published, runs[mail]
        )

    site = load_site(None)
    navigate = partial(experiments.navigate, site, rounds=args.rounds)
    skills = run_all(navigate, seeds, "skill")
    summary["skill"] = _report_skill(skills)

    figures.coordination(runs, args.decisions).savefig(args.out / "coordination.png", dpi=80)
    figures.navigation(site, skills).savefig(args.out / "navigation.png", dpi=80)
    print(f"Wrote coordination.png and navigation.png in {args.out}")
    if args.json:
        print(json.dumps(summary))


def _cell(figure: dict[str, float], form: str) -> str:
    return "{} ({} to {})".format(*(format(value, form) for value in figure.values()))


def _report_ratios(
    title: str, published: dict[str, float], runs: Sequence[dict[str, "Ratios"]]
) -> dict[str, Any]:
    from postman_robot.thesis.experiments import TITLES

    summary, rows = {}, [["", "thesis", "ours", "ours, last fifth", "runaway seeds"]]
    for name, label in TITLES.items():
        ratios = [run[name].whole_run for run in runs]
        whole = median_interval(ratios)
        late = median_interval([run[name].last_fifth for run in runs])
        runaways = sum(ratio > RUNAWAY for ratio in ratios)
        summary[name] = {"thesis": published[name], **whole, "last_fifth": late, "each": ratios}
        cells = _cell(whole, ".2f"), _cell(late, ".2f")
        rows.append([label, f"{published[name]:.2f}", *cells, str(runaways)])
    print_table(title, rows)
    return summary


def _report_skill(runs: Sequence["SkillRun"]) -> dict[str, Any]:
    from postman_robot.thesis.skill_training import TEST_STEPS, THESIS_TRIAL_STEPS

    found = [sum(steps < THESIS_TRIAL_STEPS for steps in run.trial_steps) for run in runs]
    summary = {
        "trials_arrived": median_interval(found),
        "last_trial_steps": median_interval([run.trial_steps[-1] for run in runs]),
        "arrivals": median_interval([run.arrivals for run in runs]),
    }
    trials = len(runs[0].trial_steps)
    print_table(
        "The skill 'move to the charger'",
        [
            ["", "thesis", "ours"],
            [
                f"from office 3 only: arrivals in {trials} trials",
                "all from the 4th",
                _cell(summary["trials_arrived"], ".0f"),
            ],
            [
                f"steps in the last of them (at most {THESIS_TRIAL_STEPS})",
                "41 to 44",
                _cell(summary["last_trial_steps"], ".0f"),
            ],
            [
                f"trained from all over the floor: arrivals in {TEST_STEPS} steps",
                "",
                _cell(summary["arrivals"], ".0%"),
            ],
        ],
    )
    return summary
