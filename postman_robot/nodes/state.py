"""What a graph keeps in its state folder, so that a restarted node goes on where it was."""

import os
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np

from postman_robot.learning.atomic import atomic_write
from postman_robot.site import InputError, Site

VERSION, POSE_FILE = 1, "pose.npy"


def _state_home() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "postman_robot"


def default_state_dir(site: Site, namespace: str) -> Path:
    """Return the folder in which a real robot keeps its state for this site file."""
    key = zlib.crc32(f"{site.path.resolve()} {namespace.strip('/')}".encode())
    return _state_home() / f"{site.path.stem}-{key:08x}"


def make_state_dir(given: str, site: Site, namespace: str, simulated: bool) -> Path:
    """Make the folder that was given or else the usual one. Each simulation starts afresh."""
    if simulated and not given:
        (runs := _state_home() / "runs").mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=runs))
    folder = Path(given).expanduser() if given else default_state_dir(site, namespace)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class Checkpoint:
    """A few numbers in a mapped file: cheap enough for every cycle, and safe from kill -9."""

    def __init__(self, path: Path, size: int) -> None:
        if not path.exists():
            with atomic_write(path) as file:
                np.save(file, np.array([VERSION] + [np.nan] * size))
        try:
            self._numbers = np.asarray(np.load(path, mmap_mode="r+"))
        except (ValueError, EOFError):
            self._numbers = np.zeros(0)
        if self._numbers.shape != (size + 1,) or self._numbers[0] != VERSION:
            raise InputError(path, "damaged, or from a newer postman_robot; delete it")

    def read(self) -> list[float] | None:
        """Return the numbers, or None if none were ever written."""
        numbers: list[float] = self._numbers[1:].tolist()
        return None if np.isnan(numbers[0]) else numbers

    def write(self, *numbers: float) -> None:
        """Replace the numbers."""
        self._numbers[1:] = numbers


class Latch:
    """A switch that keeps its position across restarts."""

    def __init__(self, path: Path) -> None:
        self._path, self.on = path, path.exists()

    def set(self, on: bool) -> None:
        """Switch it. It is switched even if an OSError then says that this could not be stored."""
        self.on = on
        if on:
            with atomic_write(self._path):
                pass
        else:
            self._path.unlink(missing_ok=True)
