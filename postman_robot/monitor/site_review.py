"""What is wrong with a site, before a robot finds out."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from postman_robot.coordination.problem import problem_of
from postman_robot.coordination.scenes import needed_percent, served
from postman_robot.navigation.planner import Planner
from postman_robot.site import OccupancyMap, Site
from postman_robot.site.floor import FloorDistances, floor_around
from postman_robot.site.geometry import Point
from postman_robot.site.placement import misplaced


@dataclass
class Review:
    """`faults` go by place name. `usable` and `needed_percent` are per place."""

    faults: dict[str, str] = field(default_factory=dict)
    usable: list[int] = field(default_factory=list)
    needed_percent: list[float] = field(default_factory=list)
    routes: list[NDArray[np.float64]] = field(default_factory=list)
    doors: list[Point] = field(default_factory=list)


def review_site(site: Site) -> Review:
    """Check each place against the map and the battery, and plan the way to it."""
    review = Review(dict(misplaced(site)) if site.map else {})
    if site.map and review.faults:
        _advise(site, site.map, review)
    if site.names[site.charger] in review.faults:
        return review
    review.usable = [i for i, name in enumerate(site.names) if name not in review.faults]
    problem = problem_of(site)
    review.needed_percent = needed_percent(problem, problem.errand_s[site.charger]).tolist()
    in_range = served(problem)
    for i in review.usable:
        if not in_range[i]:
            review.faults[site.names[i]] = (
                f"the round trip from the charger is beyond the battery: it takes"
                f" {2 * site.travel_s[site.charger, i]:.0f} s and needs"
                f" {review.needed_percent[i]:.0f}% with the reserve"
            )
    if site.map:
        _plan_routes(site, site.map, review)
    return review


def _advise(site: Site, map_: OccupancyMap, review: Review) -> None:
    """Add to each fault where the door is, or where the place could be."""
    fits, home = map_.clearance >= site.robot.passable_m, site.places[site.charger].pose[:2]
    rooms, _ = ndimage.label(fits)
    doors: dict[int, tuple[float, Point] | None] = {}
    cells = np.argwhere(site.floor if site.floor.any() else fits)
    for name in review.faults:
        at = site.places[site.index(name)].pose[:2]
        if (cell := map_.cell(at)) and (room := rooms[cell]):
            if room not in doors:
                doors[room] = narrowest_door(map_, home, at, site.robot.passable_m)
            if door := doors[room]:
                width, (x, y) = door
                review.faults[name] += f"; the best is {width:.2f} m at [{x:.1f}, {y:.1f}]"
                review.doors.append((x, y))
            else:
                review.faults[name] += "; it is walled off on the map"
        elif len(cells):
            gaps = np.linalg.norm(cells[:, ::-1] + 0.5 - map_.to_grid(at), axis=1)
            x, y = map_.to_world(cells[gaps.argmin(), ::-1] + 0.5)
            review.faults[name] += f"; the nearest spot that fits is [{x:.2f}, {y:.2f}]"


def narrowest_door(
    map_: OccupancyMap, start: Point, goal: Point, below_m: float
) -> tuple[float, Point] | None:
    """Return the width and place of the tightest gap on the widest way, or None if there is none.

    The robot must fit at both ends, and no way between them may have a clearance of `below_m`.
    """
    levels = np.unique(map_.clearance[map_.free & (map_.clearance < below_m)])
    end = map_.cell(goal)
    low, high = -1, len(levels)
    while high - low > 1:
        middle = (low + high) // 2
        if floor_around(map_, levels[middle], start)[end]:
            low = middle
        else:
            high = middle
    if low < 0:
        return None
    joined = floor_around(map_, levels[low], start)
    room = floor_around(map_, levels[high] if high < len(levels) else below_m, goal)
    exits = map_.to_world(
        np.argwhere(ndimage.binary_dilation(room) & joined & ~room)[:, ::-1] + 0.5
    )
    distances = FloorDistances(map_, joined, [start])
    x, y = min(exits, key=lambda point: distances.metres_from(point)[0])
    return 2 * float(levels[low]), (float(x), float(y))


def _plan_routes(site: Site, map_: OccupancyMap, review: Review) -> None:
    hub = site.mailbox if site.mailbox in review.usable else site.charger
    planner = Planner(map_, site.robot)
    ends = map_.to_grid([place.pose[:2] for place in site.places]) * map_.resolution
    others = [i for i in review.usable if i != hub]
    routes = planner.plan_all(tuple(ends[hub]), map(tuple, ends[others]))
    for i, route in zip(others, routes, strict=True):
        if route is None:
            review.faults[site.names[i]] = f"the planner finds no way from {site.names[hub]}"
        else:
            review.routes.append(map_.to_world(route / map_.resolution))
