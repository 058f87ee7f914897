"""A log of the mail that arrived, drawn or read from a CSV file."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from postman_robot.learning.arrays import Floats, Ints
from postman_robot.site import Site
from postman_robot.site.table import read_table


class MailLog(NamedTuple):
    """Arrivals, in order of time."""

    times: Floats
    places: Ints
    counts: Ints

    @classmethod
    def of(cls, arrivals: Sequence[tuple[float, int, int]]) -> "MailLog":
        """From rows of time, place and count, in order of time."""
        times, places, counts = np.array(arrivals, float).reshape(-1, 3).T
        return cls(times, places.astype(np.int64), counts.astype(np.int64))


def read_mail_log(path: str | Path, site: Site) -> MailLog:
    """Read a CSV file with the columns time_s, office and count."""
    table = read_table(path, {"time_s": float, "office": str, "count": int})
    offices, found = set(site.offices), {}
    for row, name in enumerate(table["office"]):
        if name not in found:
            try:
                found[name] = site.index(name)
            except ValueError as error:
                raise table.error(row, str(error)) from None
            if found[name] not in offices:
                raise table.error(row, f"'{name}' is not an office")
    for column in ("time_s", "count"):
        if len(negative := np.flatnonzero(table[column] < 0)):
            raise table.error(negative[0], f"{column} is negative")
    order = table["time_s"].argsort(kind="stable")
    places = np.array([found[name] for name in table["office"]], np.int64)
    return MailLog(table["time_s"][order], places[order], table["count"][order])
