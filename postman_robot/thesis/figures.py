"""Pictures of the experiments. A curve is the seeds' median, and its band their middle half."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from postman_robot.site import Site
from postman_robot.thesis.experiments import BLOCKS, PUBLISHED, TITLES, Ratios, SkillRun
from postman_robot.thesis.skill_training import ROUND_STEPS, THESIS_TRIAL_STEPS
from postman_robot.thesis.trials import X, Y


def _band(axes: Axes, spacing: float, curves: ArrayLike, colour: str, label: str = "") -> None:
    low, median, high = np.percentile(np.asarray(curves), (25, 50, 75), axis=0)
    x = spacing * np.arange(1, len(median) + 1)
    axes.plot(x, median, color=colour, label=label)
    axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)


def coordination(runs: Mapping[str, Sequence[dict[str, Ratios]]], decisions: int) -> Figure:
    """Learning curves for each kind of mail, after figures 4.18 and 5.6."""
    figure = Figure((10, 4), layout="constrained")
    for axes, (mail, seeds) in zip(figure.subplots(1, 2, sharey=True), runs.items(), strict=True):
        axes.axhline(1, color="black", linewidth=1, label="hand-coded rule")
        for number, (name, title) in enumerate(TITLES.items()):
            _band(axes, decisions / BLOCKS, [s[name].curve for s in seeds], f"C{number}", title)
            axes.axhline(PUBLISHED[mail][name], color=f"C{number}", linestyle=":", linewidth=1)
        title = f"{mail.capitalize()} mail (dotted: the thesis's whole run)"
        axes.set(title=title, xlabel="decisions", ylim=(0.7, 1.8))
    figure.axes[0].set_ylabel("cost over the hand-coded rule's")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure


def navigation(site: Site, runs: Sequence[SkillRun]) -> Figure:
    """The skill's learning curves and trajectories, after figures 4.10 to 4.15."""
    figure = Figure((10, 7.5), layout="constrained")
    (steps, penalties), (learning, floor) = figure.subplots(2, 2)
    _band(steps, 1, [run.trial_steps for run in runs], "C0")
    label = f"steps to the charger (at most {THESIS_TRIAL_STEPS})"
    steps.set(title="The thesis's trials, all from one office", xlabel="trial", ylabel=label)
    steps.set_ylim(bottom=0)
    _band(penalties, 1, [run.trial_penalties for run in runs], "C3")
    penalties.set(title="Their safety-zone penalty", xlabel="trial", ylabel="mean penalty (rad)")
    _band(learning, ROUND_STEPS, [run.curve for run in runs], "C2")
    learning.set(title="Short trials from all over the floor", xlabel="steps", ylim=(0, 1))
    learning.set_ylabel("share of tests that reach the charger")
    learning.locator_params(axis="x", nbins=5)

    building = site.require_map()
    high, wide = np.multiply(building.free.shape, building.resolution)
    floor.imshow(building.free, cmap="gray", origin="lower", extent=(0, wide, 0, high))
    best = max(runs, key=lambda run: run.arrivals)
    for track in best.tracks:
        floor.plot(track[:, X], track[:, Y], "-o", markevery=[0], linewidth=1.2)
    goal = building.to_grid(site.places[site.charger].pose[:2]) * building.resolution
    floor.plot(*goal, "k*", markersize=12)
    floor.set(title=f"The best seed ({best.arrivals:.0%} arrive)", xlabel="m", ylabel="m")
    return figure
