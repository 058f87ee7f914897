"""The report: one HTML page that needs no other file and runs no script."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

import jinja2
import numpy as np
from matplotlib.figure import Figure

from postman_robot.learning.arrays import Floats
from postman_robot.learning.atomic import atomic_write
from postman_robot.monitor import tables
from postman_robot.monitor.building import COLOURS
from postman_robot.monitor.drawing import draw_building, map_height, plain_style
from postman_robot.monitor.run_log import Run
from postman_robot.monitor.wording import clock
from postman_robot.site import config_path

MOST_POINTS, MOST_TRACK_POINTS, MOST_ERRANDS = 1000, 100_000, 500
RUN_COLOURS = ("#1f6fb2", "#c2571a", "#1b8a4b", "#7a3fb0", "#b0306a", "#6b6b1e")
_CHARTS = {
    "battery_percent": "battery (%)",
    "letters_waiting": "letters waiting",
    "letters_delivered": "letters delivered",
    "cost_now": "cost a second",
}


def write_report(path: Path, runs: Sequence[Run]) -> None:
    """Write the page, with the runs side by side."""
    colours = [RUN_COLOURS[i % len(RUN_COLOURS)] for i in range(len(runs))]
    with plain_style():
        maps, charts = [_svg(_track(run)) for run in runs], _svg(_charts(runs, colours))
    shown = [
        {
            "name": run.name,
            "colour": colour,
            "map": map_,
            "damaged_lines": run.damaged_lines,
            "summary": tables.summary(run),
            "waits": {row["office"]: row for row in tables.waits(run)},
            "errands": tables.errands(run),
            "troubles": tables.troubles(run),
        }
        for run, colour, map_ in zip(runs, colours, maps, strict=True)
    ]
    offices = dict.fromkeys(row["office"] for run in runs for row in tables.waits(run))
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["clock"] = clock
    template = environment.from_string(config_path("report.html").read_text("utf-8"))
    with atomic_write(path, "w") as file:
        file.write(template.render(runs=shown, charts=charts, offices=offices, most=MOST_ERRANDS))


def _track(run: Run) -> Figure:
    figure = Figure((7, map_height(run.building, 6.4) + 0.6), layout="constrained")
    axes = figure.subplots()
    draw_building(axes, run.building)
    left = MOST_TRACK_POINTS  # thinning would cut through walls, so a long run shows its end
    for stretch in reversed(run.stretches("x", "y")):
        points = stretch[max(0, len(stretch) - left) :]
        left -= len(points)
        for start in range(0, len(points), 500):  # pieces overlay, so that busy ways look darker
            piece = points[start : start + 501].T
            axes.plot(*piece, color=COLOURS["robot"], lw=1.2, alpha=0.65, zorder=1)
    axes.set_rasterization_zorder(1.5)
    if failed := [event.time for event in run.events if event.kind == "failed"]:
        at = np.searchsorted(run.samples["time"], failed).clip(max=len(run.samples["time"]) - 1)
        x, y = run.samples["x"][at[-MOST_POINTS:]], run.samples["y"][at[-MOST_POINTS:]]
        axes.plot(x, y, "X", color="#c62828", ms=10, mec="white", zorder=6)
    return figure


def _charts(runs: Sequence[Run], colours: Sequence[str]) -> Figure:
    figure = Figure((12, 5), layout="constrained")
    unit, unit_s = (
        ("hours", 3600) if max(run.seconds for run in runs) > 3 * 3600 else ("minutes", 60)
    )
    grid = figure.subplots(2, 2, sharex=True)
    for axes, (column, label) in zip(grid.flat, _CHARTS.items(), strict=True):
        for run, colour in zip(runs, colours, strict=True):
            for stretch in run.stretches("time", column):
                time, values = stretch[extremes(stretch[:, 1], MOST_POINTS)].T
                style = "default" if column == "battery_percent" else "steps-post"
                axes.plot(time / unit_s, values, color=colour, lw=1, drawstyle=style)
            if column == "battery_percent":
                axes.axhline(run.building.threshold_percent, color=colour, lw=0.7, ls="--")
        axes.set(ylabel=label, ylim=(0, None), xlim=(0, None))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    for axes in grid[1]:
        axes.set_xlabel(unit)
    return figure


def extremes(values: Floats, most: int) -> list[int]:
    """Pick about `most` indexes in order: the ends, and each stretch's lowest and highest."""
    size = max(1, 2 * len(values) // most)
    picked = {0, len(values) - 1}
    for start in range(0, len(values), size):
        part = values[start : start + size]
        picked |= {start + int(part.argmin()), start + int(part.argmax())}
    return sorted(picked)


def _svg(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="svg", dpi=160, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()
