"""The error for a file that cannot be used."""

from pathlib import Path


class InputError(ValueError):
    """One line that names a file, the line in it if known, and the cause."""

    def __init__(self, path: str | Path, cause: str, line: int | None = None) -> None:
        where = f"{path}, line {line}" if line else path
        super().__init__(" ".join(f"{where}: {cause}".splitlines()))
