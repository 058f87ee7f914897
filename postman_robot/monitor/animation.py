"""A run as a GIF; several runs play side by side on one clock."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from PIL import Image

from postman_robot.learning.atomic import atomic_write
from postman_robot.monitor.building import COLOURS
from postman_robot.monitor.drawing import draw_building, map_height, plain_style
from postman_robot.monitor.run_log import Run
from postman_robot.monitor.wording import clock

FRAME_MS, MOST_FRAMES, LEAST_STEP_S, TRAIL_S, WIDTH = 70, 300, 1.0, 25.0, 5.6
_FIGURES = (
    "{letters_waiting:.0f} waiting   {letters_carried:.0f} carried   "
    "{letters_delivered:.0f} delivered   battery {battery_percent:.0f}%"
)


def write_animation(path: Path, runs: Sequence[Run]) -> None:
    """Play whole runs in at most MOST_FRAMES frames."""
    seconds = max(run.seconds for run in runs)
    times = np.linspace(0, seconds, int(np.clip(seconds / LEAST_STEP_S, 2, MOST_FRAMES)))
    height = max(map_height(run.building, WIDTH) for run in runs) + 0.55
    with plain_style():
        figure = Figure((WIDTH * len(runs), height), dpi=100)
        canvas = FigureCanvasAgg(figure)
        stages = [
            _Stage(figure.add_axes((i / len(runs), 0, 1 / len(runs), 1 - 0.55 / height)), run)
            for i, run in enumerate(runs)
        ]
        canvas.draw()
        empty = canvas.copy_from_bbox(figure.bbox)

        def frame(time: float) -> Image.Image:
            canvas.restore_region(empty)
            for stage in stages:
                for artist in stage.show(time):
                    figure.draw_artist(artist)
            return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")

        # With one palette, a frame stores only what has changed.
        some = np.vstack([np.asarray(frame(seconds * share)) for share in (0.3, 0.6, 1)])
        palette = Image.fromarray(some).quantize(64, Image.Quantize.FASTOCTREE)
        frames = [frame(t).quantize(palette=palette, dither=Image.Dither.NONE) for t in times]
    with atomic_write(path) as file:
        frames[0].save(
            file, "GIF", save_all=True, append_images=frames[1:], duration=FRAME_MS, loop=0
        )


class _Stage:
    """The parts of one run's picture that move."""

    def __init__(self, axes: Axes, run: Run) -> None:
        draw_building(axes, run.building)
        axes.set_axis_off()
        self._run, offices, colour = run, run.building.offices, COLOURS["robot"]
        self._errands = [event for event in run.events if event.kind == "errand"]
        self._errand_times = [event.time for event in self._errands]
        number = {office.name: i for i, office in enumerate(offices)}
        self._mail = np.array(
            [
                (
                    number[b.office],
                    b.letters,
                    b.arrived,
                    np.inf if (c := b.collected) is None else c,
                )
                for b in run.mail
                if b.office in number
            ]
        ).reshape(-1, 4)
        (self._trail,) = axes.plot([], [], color=colour, lw=2, alpha=0.45, animated=True)
        left, right = run.building.extent[:2]
        radius = max(run.building.radius_m, (right - left) / 110)
        self._body = Circle((0, 0), radius, facecolor=colour, edgecolor="white", animated=True)
        axes.add_artist(self._body)
        badge = {"boxstyle": "round,pad=0.25", "facecolor": COLOURS["office"], "linewidth": 0}
        self._counts = [
            axes.annotate(
                "",
                (office.x, office.y),
                (0, -9),
                textcoords="offset points",
                color="white",
                ha="center",
                va="top",
                weight="bold",
                bbox=badge,
                animated=True,
            )
            for office in offices
        ]
        self._title = axes.text(0.5, 1.01, "", size=10, ha="center", va="bottom", animated=True)
        self._title.set_transform(axes.transAxes)

    def show(self, time: float) -> list[Artist]:
        samples, time = self._run.samples, min(time, self._run.seconds)
        first, end = np.searchsorted(samples["time"], [time - TRAIL_S, time], "right")
        now = {name: values[end - 1] for name, values in samples.items()}
        self._trail.set_data(samples["x"][first:end], samples["y"][first:end])
        self._body.set_center((now["x"], now["y"]))
        office, letters, arrived, collected = self._mail.T
        there = (arrived <= time) & (time < collected)
        waiting = np.bincount(office[there].astype(int), letters[there], len(self._counts))
        for label, count in zip(self._counts, waiting, strict=True):
            label.set_text(f"{count:.0f}" if count else "")
        begun = np.searchsorted(self._errand_times, time, "right")
        errand = f"errand: {self._errands[begun - 1].place}" if begun else "starting"
        heading = f"{self._run.name}   {clock(time)}   {errand}"
        self._title.set_text(f"{heading}\n{_FIGURES.format(**now)}")
        return [self._trail, *self._counts, self._body, self._title]
