"""Reading and checking a site file."""

from pathlib import Path
from typing import Any

import numpy as np

from postman_robot.site import schema
from postman_robot.site.document import Document
from postman_robot.site.model import (
    BatteryModel,
    CostWeights,
    Handover,
    LetterFlow,
    Place,
    Site,
    name_key,
)
from postman_robot.site.occupancy import load_map
from postman_robot.site.placement import misplaced
from postman_robot.site.robot import load_robot
from postman_robot.site.schema import keys, number, text
from postman_robot.site.shipped import file_or_shipped

DEFAULT_SITE = "thesis"
MAX_OFFICES, MAX_NAME_LENGTH = 1000, 100

_PLACE = keys(
    {"kind": schema.choice("office", "mailbox", "charger")},
    {
        "position": schema.numbers(("x", "y"), ("x", "y", "yaw")),
        "letters": keys(
            {},
            {
                "per_hour": number(0, 36_000),
                "batch": number(1, 10_000, whole=True),
                "every_s": number(0.1),
            },
        ),
    },
)
_SCHEMA = keys(
    {
        "places": {str: _PLACE},
        "battery": keys(
            {"drain_percent_per_s": number(0, 100), "threshold_percent": number(0, 100)},
            {"charge_percent_per_s": number(1e-4, 100)},
        ),
    },
    {
        "version": schema.version(1),
        "map": text,
        "robot": text,
        "travel_s": {str: {str: number(0.5, 86_400)}},
        "wait_s": number(1, 3600),
        "max_wait_s": number(1),
        "cost": keys({}, {"carried": number(0, 1000), "low_battery": number(0, 1000)}),
        "handover": keys(
            {}, {"dwell_s": number(0, 3600), "confirm": schema.flag, "timeout_s": number(1, 3600)}
        ),
        "policies": keys({}, dict.fromkeys(("navigator", "rbi", "hq", "weighed"), text)),
    },
)


def load_site(
    path: str | Path | None = None, robot: str | Path | None = None, check_places: bool = True
) -> Site:
    """Read a site file, or a shipped site by name; the default is the thesis's building.

    `robot` replaces the site's own profile. Without `check_places`, places may be in walls.
    """
    document = Document(file_or_shipped(path or DEFAULT_SITE, "sites"))
    raw = document.checked(_SCHEMA)
    places = _places(document, raw)
    if not robot and "robot" in raw:
        robot = file_or_shipped(raw["robot"].replace("\\", "/"), "robots", document.path.parent)
    site = Site(
        places,
        BatteryModel(**raw["battery"]),
        np.full((len(places), len(places)), np.nan),
        cost=CostWeights(**raw.get("cost", {})),
        handover=Handover(**raw.get("handover", {}), stated="handover" in raw),
        map=load_map(_file(document, ["map"], raw["map"])) if "map" in raw else None,
        robot=load_robot(robot),
        policies={name: _beside(document, file) for name, file in raw.get("policies", {}).items()},
        path=document.path,
        **{key: raw[key] for key in ("wait_s", "max_wait_s") if key in raw},
    )
    _fill_travel(document, raw.get("travel_s", {}), site)
    if site.map and check_places and (fault := next(misplaced(site), None)):
        raise document.error(["places", fault[0], "position"], fault[1])
    return site


def _beside(document: Document, name: str) -> Path:
    return document.path.parent / Path(name.replace("\\", "/")).expanduser()


def _file(document: Document, keys: list[str], name: str) -> Path:
    if not (path := _beside(document, name)).is_file():
        raise document.error(keys, f"no such file: {path}")
    return path


def _places(document: Document, raw: dict[str, Any]) -> tuple[Place, ...]:
    kinds = [place["kind"] for place in raw["places"].values()]
    for kind in ("mailbox", "charger"):
        if kinds.count(kind) != 1:
            raise document.error(["places"], f"a site has one {kind}, not {kinds.count(kind)}")
    if not 1 <= (offices := kinds.count("office")) <= MAX_OFFICES:
        raise document.error(["places"], f"a site has 1 to {MAX_OFFICES} offices, not {offices}")
    places: dict[str, Place] = {}
    for name, place in raw["places"].items():
        if cause := _fault_of(name, place, "map" in raw):
            raise document.error(["places", name], cause)
        if twin := places.get(name_key(name)):
            raise document.error(["places", name], f"this name is the same as '{twin.name}'")
        position = place.get("position")
        places[name_key(name)] = Place(
            name,
            place["kind"],
            position and position[:2],
            LetterFlow(**place.get("letters", {})),
            position[2] if position and len(position) == 3 else None,
        )
    return tuple(places.values())


def _fault_of(name: str, place: dict[str, Any], has_map: bool) -> str:
    letters = place.get("letters", {})
    if not 0 < len(name) <= MAX_NAME_LENGTH or min(name) < " ":
        return f"a name is one line of 1 to {MAX_NAME_LENGTH} characters"
    if has_map and "position" not in place:
        return "'position' is missing, and a site with a map needs it"
    if letters and place["kind"] != "office":
        return "only an office has letters"
    if letters and ("per_hour" in letters) == ("every_s" in letters):
        return "letters need either per_hour or every_s"
    return ""


def _fill_travel(document: Document, stated: dict[str, dict[str, float]], site: Site) -> None:
    travel = site.stated_travel_s
    for a, row in stated.items():
        for b, seconds in row.items():
            try:
                i, j = site.index(a), site.index(b)
            except ValueError as error:
                raise document.error(["travel_s", a, b], str(error)) from None
            if i == j:
                raise document.error(["travel_s", a, b], "use wait_s for the time at one place")
            if travel[i, j] > 0 and travel[i, j] != seconds:
                cause = f"{seconds:g} s, but {travel[i, j]:g} s the other way"
                raise document.error(["travel_s", a, b], cause)
            travel[i, j] = travel[j, i] = seconds
    if site.map is None and len(missing := np.argwhere(np.triu(np.isnan(travel), 1))):
        a, b = (site.names[i] for i in missing[0])
        raise document.error(["travel_s"], f"no time between '{a}' and '{b}', and no 'map'")
