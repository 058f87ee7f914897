"""The tables of a report, which the page and the CSV files share. None is an empty cell."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from postman_robot.monitor.run_log import Letters, Run

Row = dict[str, Any]
_ENDINGS = {"reached": "done", "interrupted": "interrupted", "failed": "failed", "held": "held"}


def wait_figures(mail: Sequence[Letters], end_s: float) -> Row:
    """Waits until collection, per letter. One that is still waiting counts with its wait so far."""
    figures: Row = {
        "letters": sum(b.letters for b in mail),
        "still_waiting": sum(b.letters for b in mail if b.collected is None),
    }
    if not mail:
        return figures | dict.fromkeys(("mean_wait_s", "p95_wait_s", "worst_wait_s"))
    waits = np.array([(end_s if b.collected is None else b.collected) - b.arrived for b in mail])
    order = waits.argsort()
    waits, counts = waits[order].clip(0), np.array([b.letters for b in mail])[order]
    p95 = waits[np.searchsorted(100 * counts.cumsum(), 95 * counts.sum())]  # the nearest rank
    return figures | {
        "mean_wait_s": round(float(np.average(waits, weights=counts)), 1),
        "p95_wait_s": round(float(p95), 1),
        "worst_wait_s": round(float(waits[-1]), 1),
    }


def waits(run: Run) -> list[Row]:
    """A row for each office."""
    by_office: dict[str, list[Letters]] = {office.name: [] for office in run.building.offices}
    for bundle in run.mail:
        by_office.setdefault(bundle.office, []).append(bundle)
    return [{"office": name} | wait_figures(mail, run.seconds) for name, mail in by_office.items()]


def errands(run: Run) -> list[Row]:
    """A row for each errand: why it was chosen, and how it ended."""
    rows: list[Row] = []
    for event in run.events:
        last = rows[-1] if rows else {}
        under_way = last.get("outcome") == "under way"
        if event.kind == "errand" or (event.kind == "failed" and last.get("place") != event.place):
            if under_way:  # an operator's order or a restart ends an errand with no event
                last |= {"outcome": "dropped", "seconds": round(event.time - last["start_s"], 1)}
            reason = event.detail if event.kind == "errand" else ""
            last = {"start_s": event.time, "place": event.place, "reason": reason, "seconds": None}
            last |= {"outcome": "under way", "letters": 0, "cause": ""}
            rows.append(last)
            under_way = True
        if event.kind in _ENDINGS and (under_way or event.kind == "failed"):
            last["outcome"] = _ENDINGS[event.kind]
            last["seconds"] = round(event.time - last["start_s"], 1)
            last["cause"] = "" if event.kind == "reached" else event.detail
        elif event.kind in ("collected", "posted") and last.get("place") == event.place:
            last["letters"] += event.letters
    return rows


def troubles(run: Run) -> list[Row]:
    """Failures, and then holds, counted by place and cause."""
    times: dict[tuple[str, str, str], list[float]] = defaultdict(list)
    set_off = False  # a graph holds while its nodes start, which is no trouble unless it lasts
    for event in run.events:
        set_off |= event.kind == "errand"
        if event.kind == "failed" or (event.kind == "held" and set_off):
            times[event.kind, event.place, event.detail].append(event.time)
    if not set_off and (holds := [event for event in run.events if event.kind == "held"]):
        times["held", "", holds[-1].detail].append(holds[-1].time)
    return [
        {"what": kind, "place": place, "cause": cause, "times": len(at), "first_s": at[0]}
        for (kind, place, cause), at in sorted(times.items(), key=lambda i: (i[0][0], -len(i[1])))
    ]


def summary(run: Run) -> Row:
    """The figures of a whole run."""
    kinds, wait = Counter(event.kind for event in run.events), wait_figures(run.mail, run.seconds)
    delivered = sum(b.letters for b in run.mail if b.delivered is not None)
    costs = np.array([(s[-1, 0] - s[0, 0], s[-1, 1]) for s in run.stretches("time", "cost")])
    metres = sum(np.nansum(np.hypot(*np.diff(s, axis=0).T)) for s in run.stretches("x", "y"))
    contacts = run.samples["contacts"][-1]
    return {
        "site": run.building.name,
        **run.about,
        "seconds": round(run.seconds, 1),
        "cost": round(float(costs.prod(1).sum() / (costs[:, 0].sum() or 1)), 3),
        "letters_arrived": wait["letters"],
        "letters_delivered": delivered,
        "letters_carried": wait["letters"] - wait["still_waiting"] - delivered,
        "letters_waiting": wait["still_waiting"],
        **{key: value for key, value in wait.items() if key.endswith("_s")},
        "errands": kinds["reached"],
        "interruptions": kinds["interrupted"],
        "failures": kinds["failed"],
        "contacts": None if np.isnan(contacts) else int(contacts),
        "min_battery_percent": float(run.samples["min_battery_percent"].min()),
        "metres_driven": round(float(metres), 1),
        "restarts": len(run.starts) - 1,
    }
