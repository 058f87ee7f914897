"""The map with its places in Matplotlib, for reports, animations and site pictures."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from PIL import Image

from postman_robot.monitor.building import COLOURS, UNMAPPED, Building

MOST_LABELS = 80
_MARKERS = {"office": "o", "mailbox": "s", "charger": "D"}
_LABEL_BOX = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 1}


@contextmanager
def plain_style() -> Iterator[None]:
    """Draw names as they are written, even with a $ in them or in a script that the font lacks."""
    style = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none", "font.size": 9}
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def map_height(building: Building, width: float) -> float:
    """Return the height that suits a picture of the map of this width."""
    left, right, bottom, top = building.extent
    return width * float(np.clip((top - bottom) / (right - left), 0.3, 1.1))


def draw_building(axes: Axes, building: Building) -> None:
    """Draw the map in metres, and mark the places."""
    with Image.open(io.BytesIO(building.picture), formats=["PNG"]) as image:
        shades = np.asarray(image)
    axes.imshow(shades, "gray", vmin=0, vmax=255, extent=building.extent)
    axes.set(xlabel="x (m)", ylabel="y (m)", facecolor=str(UNMAPPED / 255))
    crowded = len(building.places) > 20
    for kind, marker in _MARKERS.items():
        points = np.array([(p.x, p.y) for p in building.places if p.kind == kind]).reshape(-1, 2)
        size = 6 if crowded else 9
        axes.plot(*points.T, marker, color=COLOURS[kind], ms=size, mec="white", zorder=4)
    left, right = building.extent[:2]
    for place in building.places:
        if place.kind != "office" or len(building.places) <= MOST_LABELS:
            across = (place.x - left) / (right - left)
            side = 1 if across < 0.06 else -1 if across > 0.94 else 0  # keeps it in the picture
            label = axes.annotate(
                place.name if len(place.name) <= 30 else f"{place.name[:29]}…",
                (place.x, place.y),
                (-6 * side, 7),
                textcoords="offset points",
                ha=("center", "left", "right")[side],
                va="bottom",
                size=6.5 if crowded else 9,
                bbox=_LABEL_BOX,
                zorder=5,
            )
            label.set_in_layout(False)
