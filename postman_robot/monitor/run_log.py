"""Reading a run log back, and what follows from it."""

import json
import math
from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from postman_robot.coordination.events import Event
from postman_robot.learning.arrays import Floats
from postman_robot.monitor.building import Building
from postman_robot.monitor.recorder import COLUMNS, read_header
from postman_robot.site import InputError


@dataclass
class Letters:
    """A bundle. A time is None if that had not happened when the log ended."""

    office: str
    letters: int
    arrived: float
    collected: float | None = None
    delivered: float | None = None


@dataclass
class Run:
    """Times count from the first sample. `starts` holds the sample at which each (re)start came."""

    name: str
    building: Building
    about: dict[str, Any]
    samples: dict[str, Floats]
    starts: list[int]
    events: list[Event]
    mail: list[Letters]
    damaged_lines: int

    @property
    def seconds(self) -> float:
        """The length of the run."""
        return float(self.samples["time"][-1])

    def stretches(self, *columns: str) -> list[Floats]:
        """Return rows of these columns, split where the recording began again."""
        table = np.column_stack([self.samples[column] for column in columns])
        return [part for part in np.split(table, self.starts) if len(part)]


def read_run(path: Path) -> Run:
    """Read a log, which may be growing or cut short. Lines that make no sense are counted."""
    read_header(path)
    reader, damaged = _Reader(), 0
    with open(path, encoding="utf-8", errors="replace") as file:
        next(file)
        for line in filter(str.strip, file):
            try:
                kind, *values = json.loads(line)
                reader.handlers[kind](*values)
            except (ValueError, TypeError, KeyError, RecursionError):
                damaged += 1
    if not (reader.building and reader.samples):
        raise InputError(path, "nothing has been recorded in this run log")
    table = np.frombuffer(reader.samples).reshape(-1, len(COLUMNS))
    zero = float(table[0, 0])
    table[:, 0] -= zero
    events = [event._replace(time=round(event.time - zero, 2)) for event in reader.events]
    mail = reader.delivered + reader.carried + [b for bs in reader.waiting.values() for b in bs]
    for b in mail:
        b.arrived = round(b.arrived - zero, 2)
        b.collected = None if b.collected is None else round(b.collected - zero, 2)
        b.delivered = None if b.delivered is None else round(b.delivered - zero, 2)
    samples = dict(zip(COLUMNS, table.T, strict=True))
    return Run(
        path.stem, reader.building, reader.about, samples, reader.starts, events, mail, damaged
    )


@dataclass
class _Reader:
    building: Building | None = None
    about: dict[str, Any] = field(default_factory=dict)
    samples: "array[float]" = field(default_factory=lambda: array("d"))
    starts: list[int] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    waiting: dict[str, list[Letters]] = field(default_factory=lambda: defaultdict(list))
    carried: list[Letters] = field(default_factory=list)
    delivered: list[Letters] = field(default_factory=list)
    now: float = -math.inf
    offset: float = 0.0

    def __post_init__(self) -> None:
        self.handlers: dict[str, Any] = {
            "start": self._start,
            "event": self._event,
            "sample": self._sample,
        }

    def _time(self, time: float) -> float:
        """A clock that was set back across a restart goes on from where it was."""
        self.offset = max(self.offset, self.now - time)
        self.now = time + self.offset
        return self.now

    def _start(self, start: dict[str, Any]) -> None:
        self.building = Building.from_json(start["building"])
        self.about = start["about"] | {"date": self.about.get("date", start["date"])}
        self.starts.append(len(self.samples) // len(COLUMNS))
        pending = [
            Letters(office, letters, arrived + self.offset, collected and collected + self.offset)
            for office, letters, arrived, collected in start["pending"]
        ]
        carried = [bundle for bundle in pending if bundle.collected is not None]
        if not carried:  # they were posted, and the line that says so was lost
            self._post(self.now)
        self.carried = carried
        self.waiting.clear()
        for bundle in pending:
            if bundle.collected is None:
                self.waiting[bundle.office].append(bundle)

    def _event(self, time: float, kind: str, place: str, letters: int, detail: str) -> None:
        event = Event(self._time(time), str(kind), str(place), int(letters), str(detail))
        self.events.append(event)
        if kind == "arrival":
            self.waiting[event.place].append(Letters(event.place, event.letters, event.time))
        elif kind == "collected":
            for bundle in self.waiting.pop(event.place, []):
                bundle.collected = event.time
                self.carried.append(bundle)
        elif kind == "posted":
            self._post(event.time)

    def _post(self, time: float) -> None:
        for bundle in self.carried:
            bundle.delivered = time
        self.delivered += self.carried
        self.carried = []

    def _sample(self, time: float, *values: float | None) -> None:
        row = [math.nan if value is None else float(value) for value in values]
        if len(row) != len(COLUMNS) - 1:
            raise ValueError("a sample has the wrong length")
        self.samples.extend([self._time(time), *row])
