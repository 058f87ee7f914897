"""A report's tables as CSV files."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from postman_robot.learning.atomic import atomic_write
from postman_robot.monitor.run_log import Run
from postman_robot.monitor.tables import Row, errands, summary, troubles, waits
from postman_robot.site.table import inert


def _samples(run: Run) -> Iterator[Row]:
    for values in np.column_stack(list(run.samples.values())).round(3):
        cells = (None if value != value else value for value in values.tolist())
        yield dict(zip(run.samples, cells, strict=True))


def write_csv_files(folder: Path, runs: Sequence[Run]) -> None:
    """Write each table, with the rows of all runs."""
    tables: dict[str, Any] = {
        "summary": lambda run: [summary(run)],
        "waits": waits,
        "errands": errands,
        "failures": troubles,
        "letters": lambda run: map(vars, run.mail),
        "samples": _samples,
    }
    for name, rows_of in tables.items():
        rows = ({"run": run.name} | row for run in runs for row in rows_of(run))
        _write_csv(folder / f"{name}.csv", rows)


def _write_csv(path: Path, rows: Iterable[Row]) -> None:
    with atomic_write(path, "w") as file:
        file.write("\N{BYTE ORDER MARK}")  # or Excel misreads every accent
        writer, columns = csv.writer(file), None
        for row in rows:
            if columns is None:
                writer.writerow(columns := list(row))
            writer.writerow([inert(row.get(column)) for column in columns])
        if columns is None:
            writer.writerow(["run"])
