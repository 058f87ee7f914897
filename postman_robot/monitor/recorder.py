"""Writing the run log: lines of JSON, each handed to the kernel at once.

The first line is the header. The rest are lists that begin with "start", "event" or "sample".
"""

import json
import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from postman_robot.monitor.building import Building
from postman_robot.site import InputError, Site

if TYPE_CHECKING:
    from postman_robot.coordination.events import Event
    from postman_robot.coordination.ledger import Ledger
    from postman_robot.coordination.postman import Postman
    from postman_robot.coordination.scorecard import Scorecard

FORMAT, VERSION = "postman_robot run", 1
SAMPLE_EVERY_M, SAMPLE_EVERY_S, LONGEST_HEADER = 0.2, 5.0, 10_000
STATUS_COLUMNS = (
    "battery_percent",
    "letters_waiting",
    "letters_carried",
    "letters_delivered",
    "cost_now",
    "cost",
    "min_battery_percent",
)
COLUMNS = ("time", "x", "y", *STATUS_COLUMNS, "contacts")


def read_header(path: Path) -> dict[str, Any]:
    """Return the first line of a run log that this release can read."""
    with open(path, "rb") as file:
        line = file.readline(LONGEST_HEADER)
    try:
        header = json.loads(line)
        ours, newer = header["format"] == FORMAT, header["version"] > VERSION
    except (ValueError, TypeError, KeyError, RecursionError):
        ours = newer = False
    if not ours:
        raise InputError(path, "this is not a run log; --record writes one")
    if newer:
        raise InputError(path, f"run log version {header['version']} needs a newer postman_robot")
    return dict(header)


def claim_log(path: Path, job: str) -> None:
    """Make the log of `job`, which is its state folder. Only the same job may add to an old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "ab") as file:
        if not file.tell():
            file.write(_line({"format": FORMAT, "version": VERSION, "job": job}))
            return
    try:
        same = bool(job) and read_header(path).get("job") == job
    except InputError:
        same = False
    if not same:
        raise InputError(path, "this file exists; record to another name, or delete it")


class Recorder:
    """Keeps nothing in memory. A full disk sets `fault` and loses lines, but never raises."""

    def __init__(
        self, path: Path, job: str, site: Site, ledger: "Ledger", about: dict[str, Any]
    ) -> None:
        claim_log(path, job)
        self.fault = ""
        self._path, self._ledger = path, ledger
        self._file = open(path, "ab", buffering=0)  # noqa: SIM115
        self._start = {"about": about, "building": Building.of(site).to_json()}
        self._due, self._position = -math.inf, (math.inf, math.inf)
        self._begin()

    def event(self, event: "Event") -> None:
        """Log an event, and make the next sample due."""
        self._due = -math.inf
        self._write(_line(["event", round(event.time, 2), *event[1:]]))

    def sample(
        self, postman: "Postman", scorecard: "Scorecard", contacts: int | None, last: bool = False
    ) -> None:
        """Call this after every tick. It logs a sample once the robot has moved or time passed."""
        position = postman.position
        moved = position and math.dist(position, self._position) >= SAMPLE_EVERY_M
        if not (last or moved or postman.time >= self._due):
            return
        self._due, self._position = postman.time + SAMPLE_EVERY_S, position or self._position
        if self.fault:
            self._begin()
        status = scorecard.status(postman)
        where = [round(float(metres), 2) for metres in position] if position else [None, None]
        figures = [status[column] for column in STATUS_COLUMNS]
        self._write(_line(["sample", round(postman.time, 2), *where, *figures, contacts]))

    def close(self) -> None:
        """Release the file."""
        self._file.close()

    def _begin(self) -> None:
        """State the letters under way, since whatever happened just before may not be logged."""
        self.fault = ""
        self._write(b"\n")  # ends a line that a crash has torn, and finds out if the disk has room
        if self.fault:
            return
        pending = [b[1:5] for b in self._ledger.bundles() if b.delivered_s is None]
        start = self._start | {"date": time.strftime("%Y-%m-%d %H:%M %Z"), "pending": pending}
        self._write(_line(["start", start]))

    def _write(self, data: bytes) -> None:
        try:
            while data and not self.fault:
                data = data[self._file.write(data) :]
        except OSError as error:
            self.fault = f"the run is not being recorded: {self._path}: {error.strerror}"


def _line(record: object) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"
