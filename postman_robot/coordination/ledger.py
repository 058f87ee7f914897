"""The mail ledger: every bundle of letters, in SQLite, so that no crash loses or doubles one."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from postman_robot.site import InputError

VERSION, APPLICATION_ID = 1, 0x504F5354
FILE_NAME = "mail.sqlite"

_TABLES = (
    """CREATE TABLE bundles (
        id INTEGER PRIMARY KEY,
        office TEXT NOT NULL,
        letters INTEGER NOT NULL CHECK (letters > 0),
        arrived_s REAL NOT NULL,
        collected_s REAL,
        delivered_s REAL CHECK (delivered_s IS NULL OR collected_s IS NOT NULL))""",
    "CREATE INDEX waiting ON bundles (office) WHERE collected_s IS NULL",
    "CREATE INDEX carried ON bundles (id) WHERE collected_s IS NOT NULL AND delivered_s IS NULL",
    f"PRAGMA user_version = {VERSION}",
    f"PRAGMA application_id = {APPLICATION_ID}",
)


class Bundle(NamedTuple):
    """Letters that arrived together. A time is None until that has happened."""

    id: int
    office: str
    letters: int
    arrived_s: float
    collected_s: float | None
    delivered_s: float | None


class Ledger:
    """A bundle is one row in one state, so arrived = waiting + carried + delivered always holds.

    Several processes may have the file open. Without a path the ledger is kept in memory.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or Path(":memory:")
        with self._named_errors():
            self._db = sqlite3.connect(self.path, isolation_level=None, timeout=2)
        with self._transaction():
            if not self._rows("SELECT 1 FROM sqlite_master"):
                for statement in _TABLES:
                    self._rows(statement)
        if self._rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise InputError(self.path, "this is not a mail ledger")
        if (version := self._rows("PRAGMA user_version")[0][0]) > VERSION:
            raise InputError(self.path, f"ledger version {version} needs a newer postman_robot")
        if (verdict := self._rows("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise InputError(self.path, f"the mail ledger is damaged: {verdict}")

    def add(self, office: str, letters: int, time: float) -> None:
        """Enter a bundle that has arrived."""
        columns = "bundles (office, letters, arrived_s)"
        self._rows(f"INSERT INTO {columns} VALUES (?, ?, ?)", (office, letters, time))

    def collect(self, office: str, time: float, last_id: int) -> None:
        """Move the letters that wait at `office`, up to bundle `last_id`, to the robot."""
        self._rows(
            "UPDATE bundles SET collected_s = ?"
            " WHERE office = ? AND collected_s IS NULL AND id <= ?",
            (time, office, last_id),
        )

    def post(self, time: float) -> None:
        """Deliver all that the robot carries."""
        self._rows(
            "UPDATE bundles SET delivered_s = ?"
            " WHERE collected_s IS NOT NULL AND delivered_s IS NULL",
            (time,),
        )

    def bundles(self, after_id: int = 0) -> list[Bundle]:
        """Return the bundles entered after `after_id`, oldest first."""
        rows = self._rows("SELECT * FROM bundles WHERE id > ? ORDER BY id", (after_id,))
        return [Bundle(*row) for row in rows]

    def last_arrival_s(self) -> float:
        """Return when the newest bundle came, or 0."""
        rows = self._rows("SELECT arrived_s FROM bundles ORDER BY id DESC LIMIT 1")
        return float(rows[0][0]) if rows else 0.0

    def close(self) -> None:
        """Release the file."""
        self._db.close()

    def _rows(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        with self._named_errors():
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._named_errors(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise InputError(self.path, f"the mail ledger cannot be used: {error}") from None
