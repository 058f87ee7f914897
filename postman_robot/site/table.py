"""CSV files as people and spreadsheets save them."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from postman_robot.site.errors import InputError
from postman_robot.site.text import read_text

MAX_MEGABYTES, HEADER_WITHIN_LINES = 200, 20
_MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Table:
    """The wanted columns of a file, and the line that each row came from."""

    path: Path
    columns: dict[str, NDArray[Any]]
    lines: list[int]

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __len__(self) -> int:
        return len(self.lines)

    def error(self, row: int, cause: str) -> InputError:
        """Make the error for one row."""
        return InputError(self.path, cause, self.lines[row])


def read_table(
    path: str | Path, columns: Mapping[str, type], optional: Mapping[str, type] | None = None
) -> Table:
    """Read `columns`, each of type str, float or int, whatever their order and letter case.

    Commas, semicolons or tabs separate them. Titles, empty rows and other columns are skipped.
    """
    path = Path(path)
    text = read_text(path, MAX_MEGABYTES)
    header_line, delimiter, header = _find_header(path, text, list(columns))
    found = {name: kind for name, kind in (optional or {}).items() if name in header}
    columns = {**columns, **found}
    if repeated := [name for name in columns if header.count(name) > 1]:
        raise InputError(path, f"the column '{repeated[0]}' is repeated", header_line)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows, lines = [], []
    needed = max(map(header.index, columns)) + 1
    try:
        for row in reader:
            if reader.line_num <= header_line or not "".join(row).strip():
                continue
            if len(row) < needed or "".join(row[len(header) :]).strip():
                cause = f"{len(row)} cells, but the header has {len(header)}"
                raise InputError(path, cause, reader.line_num)
            rows.append(row)
            lines.append(reader.line_num)
    except csv.Error as error:
        raise InputError(path, str(error), reader.line_num) from None
    table = Table(path, {}, lines)
    for name, kind in columns.items():
        column = header.index(name)
        cells = [row[column].strip() for row in rows]
        values = np.array(cells, object) if kind is str else _numbers(table, name, kind, cells)
        table.columns[name] = values
    return table


def inert(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula else cell


def _find_header(path: Path, text: str, names: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(text[:100_000].split("\n")[:HEADER_WITHIN_LINES], 1):
        for delimiter in ",;\t":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            header = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
            if set(names) <= set(header):
                return number, delimiter, header
    raise InputError(path, f"no header row names the columns {', '.join(names)}")


def _numbers(table: Table, name: str, kind: type, cells: list[str]) -> NDArray[Any]:
    values = np.fromiter(_parse(table, name, cells), float, len(cells))
    good = np.abs(values) < 1e15
    if kind is int:
        good &= values == np.round(values)
    if not good.all():
        row, wanted = int(good.argmin()), "a whole number" if kind is int else "a number"
        raise table.error(row, f"{name}: expected {wanted}, not {cells[row]!r:.40}")
    return values.astype(kind)


def _parse(table: Table, name: str, cells: list[str]) -> Iterator[float]:
    commas = [row for row, cell in enumerate(cells) if "," in cell]
    if commas and all(_MAYBE_THOUSANDS.fullmatch(cells[row]) for row in commas):
        cause = f"{name}: the comma in {cells[commas[0]]} may mark decimals or thousands"
        raise table.error(commas[0], f"{cause}; write a decimal point and no thousands mark")
    for cell in cells:
        try:
            yield float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            yield math.nan
