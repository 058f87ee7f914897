"""A first site file for a map, with places spread over its floor so that it runs as it is."""

import json
import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from postman_robot.site import InputError, OccupancyMap, RobotProfile
from postman_robot.site.floor import floor_around
from postman_robot.site.geometry import Point

SPARE_M, ROOMY_M, APART_M, MOST_CANDIDATES = 0.05, 0.25, 1.0, 50_000


_TEMPLATE = """\
# A site for postman_robot. After each change, run `postman-robot site check` on this file.
version: 1
map: {map}  # relative to this file
robot: {robot}  # nomad200, scout, turtlebot, or a profile of your own

# Any number of offices, one mailbox and one charger. These were only spread over the floor:
# rename and move them. A position is [x, y] in metres, as on the picture's axes, or [x, y, yaw]
# if the heading matters, in radians. Put a name in quotes if it holds a colon or a #.
# `letters` is a first guess that the robot corrects, and the rate of simulated mail:
# {{per_hour: 12, batch: 4}} comes in bundles of four, and {{every_s: 600}} comes regularly.
places:
{places}

battery:
  drain_percent_per_s: 0.01  # 100 / seconds of running time; this is 2.8 hours
  threshold_percent: 30  # running below this adds to the cost
  charge_percent_per_s: 0.05  # leave it out for a battery that is swapped

# handover: {{dwell_s: 10}}  # stand this long at each pickup and posting
# handover: {{confirm: true, timeout_s: 60}}  # or wait for `postman-robot confirm`
# max_wait_s: 3600  # the longest that a letter should wait
# cost: {{carried: 0.5, low_battery: 0.2}}  # beside 1 a second for a waiting letter
"""


def site_text(map_file: str, robot: str, points: list[Point]) -> str:
    """Word the file. `points` are those of the charger, the mailbox and then the offices."""
    at = [f"position: [{x:g}, {y:g}]" for x, y in points]
    lines = [
        f"  office{i}: {{kind: office, {position}, letters: {{per_hour: 20}}}}"
        for i, position in enumerate(at[2:], 1)
    ]
    lines += [f"  mailbox: {{kind: mailbox, {at[1]}}}", f"  charger: {{kind: charger, {at[0]}}}"]
    quoted = [json.dumps(text, ensure_ascii=False) for text in (map_file, robot)]
    return _TEMPLATE.format(map=quoted[0], robot=quoted[1], places="\n".join(lines))


def spread_places(
    map_: OccupancyMap, robot: RobotProfile, count: int, near: Point | None = None
) -> list[Point]:
    """Pick a central point, or the one nearest to `near`, and then each as far off as can be."""
    floor = _indoor_floor(map_, robot, near)
    for spare_m in (ROOMY_M, SPARE_M):
        cells = np.argwhere(floor & (map_.clearance >= robot.passable_m + spare_m))
        cells = cells[:: 1 + len(cells) // MOST_CANDIDATES]
        points = map_.to_world(cells[:, ::-1] + 0.5)
        if len(points) and len(picked := _farthest(points, count, near)) == count:
            decimals = 2 if map_.resolution >= 0.02 else 3
            return [(round(x, decimals), round(y, decimals)) for x, y in points[picked].tolist()]
    area = floor.sum() * map_.resolution**2
    cause = f"the robot can reach {area:.1f} m2, too little for {count} places {APART_M:g} m apart"
    raise InputError(
        map_.path or "map", f"{cause}; check the resolution, or use --near or --offices"
    )


def _farthest(points: NDArray[np.float64], count: int, near: Point | None) -> list[int]:
    picked = [int(np.linalg.norm(points - (near or points.mean(0)), axis=1).argmin())]
    gaps = np.full(len(points), np.inf)
    while len(picked) < count:
        gaps = np.minimum(gaps, np.linalg.norm(points - points[picked[-1]], axis=1))
        if gaps.max() < APART_M:
            break
        picked.append(int(gaps.argmax()))
    return picked


def _indoor_floor(map_: OccupancyMap, robot: RobotProfile, near: Point | None) -> NDArray[np.bool_]:
    """The largest floor, unless that is open to the map's edge and a sizeable one is enclosed."""
    needed = robot.passable_m + SPARE_M
    if near:
        if not (floor := floor_around(map_, robot.passable_m, near)).any():
            raise InputError("--near", f"the robot does not fit at [{near[0]:g}, {near[1]:g}]")
        return floor
    labels, _ = ndimage.label(map_.clearance >= needed)
    areas = np.bincount(labels.ravel()).astype(float)
    areas[0], rim = 0, math.ceil(needed / map_.resolution) + 1
    edges = labels[:rim], labels[-rim:], labels[:, :rim], labels[:, -rim:]
    areas[np.unique(np.concatenate([edge.ravel() for edge in edges]))] /= 10
    return np.asarray((labels == areas.argmax()) & (labels > 0))
