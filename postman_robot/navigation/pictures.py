"""Pictures of driven routes and of learning curves."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from postman_robot.learning.arrays import Array
from postman_robot.learning.atomic import atomic_write
from postman_robot.simulation.trials import Trial
from postman_robot.site import OccupancyMap


def draw_trials(
    path: Path, map_: OccupancyMap, world: OccupancyMap, trials: Sequence[Trial]
) -> None:
    """Draw the tracks on the map, with what the map lacks in orange and each failure by cause."""
    floor = world.to_world(np.argwhere(world.free)[::7, ::-1])
    low, high = floor.min(0) - 1, floor.max(0) + 1
    shape = float(np.clip((high - low)[1] / (high - low)[0], 0.25, 1.2))
    figure = Figure((11, 10 * shape + 1.2), layout="constrained")
    axes = figure.subplots()
    for grid, solid, floor_alpha in ((world, (255, 140, 0), 255), (map_, (70, 70, 70), 0)):
        pixels = np.array([(*solid, 255), (255, 255, 255, floor_alpha)], np.uint8)[
            grid.free.view(np.uint8)
        ]
        placed = (
            Affine2D().scale(grid.resolution).rotate(grid.origin[2]).translate(*grid.origin[:2])
        )
        extent = 0, grid.free.shape[1], 0, grid.free.shape[0]
        axes.imshow(
            pixels,
            origin="lower",
            extent=extent,
            transform=placed + axes.transData,
            interpolation="nearest",
        )
    good = [trial.track[:, 1:3] for trial in trials if not trial.failure]
    axes.add_collection(
        LineCollection(good, linewidths=0.6, alpha=0.5, label=f"arrived ({len(good)})")
    )
    for i, cause in enumerate(sorted({trial.failure for trial in trials} - {""})):
        failed, colour = [t for t in trials if t.failure == cause], f"C{3 + i}"
        ends = np.array([t.track[t.track[:, 4].argmax() or -1, 1:3] for t in failed])
        axes.add_collection(LineCollection([t.track[:, 1:3] for t in failed], colors=colour))
        axes.plot(*ends.T, "X", color=colour, ms=11, mec="white", label=f"{cause} ({len(failed)})")
        for trial, end in zip(failed, ends, strict=True):
            axes.annotate(
                str(trial.route.number), end, (6, 6), textcoords="offset points", color=colour
            )
    axes.set(
        xlim=(low[0], high[0]),
        ylim=(low[1], high[1]),
        xlabel="x (m)",
        ylabel="y (m)",
        facecolor="#464646",
    )
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    _save(figure, path)


def draw_curves(path: Path, curves: Array) -> None:
    """Draw rows of samples, mean reward, and errands that arrived, touched and stuck."""
    groups = np.array([group.mean(0) for group in np.array_split(curves, min(len(curves), 60))])
    millions, ends = groups[:, 0] / 1e6, groups[:, 2:]
    figure = Figure((9, 3.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.plot(millions, groups[:, 1])
    left.set(xlabel="million samples", ylabel="reward per cycle")
    right.plot(
        millions,
        ends / np.maximum(ends.sum(1, keepdims=True), 1e-9),
        label=["arrived", "contact", "stuck"],
    )
    right.set(xlabel="million samples", ylabel="share of errands", ylim=(-0.02, 1))
    right.legend(frameon=False)
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=100)
