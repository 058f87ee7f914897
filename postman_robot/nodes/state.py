"""What a graph keeps in its state folder, so that a restarted node goes on where it was."""

import fcntl
import os
import signal
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from postman_robot.learning.atomic import atomic_write
from postman_robot.site import InputError

VERSION = 1
BEAT_S, SILENT_S, FROZEN_BEATS, STARTING_BEATS = 0.1, 0.3, 40, 3000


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


class Heartbeat:
    """A node's pulse, and its watch on those of its peers.

    Pulses are files, not topics: a process id that came over the network must never be killed. A
    node holds a lock on its file for as long as it lives, which proves that the id is still its own.
    """

    def __init__(self, folder: Path, name: str, peers: Sequence[str]) -> None:
        self._folder = folder / "pulse"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._file = open(self._folder / name, "a+b", buffering=0)  # noqa: SIM115
        for _ in range(10):  # a peer may be testing the lock this instant
            if _lock(self._file.fileno()):
                break
            time.sleep(0.05)
        else:
            raise InputError(folder, f"'{name}' is already running with this state folder")
        self._file.truncate(0)
        self._file.write(str(os.getpid()).encode())
        self._mark(0)
        self._unchanged = {peer: (0, 0) for peer in peers if peer != name}

    def beat(self) -> list[str]:
        """Show that this node runs. Kill the peers that have frozen, and return their names.

        Time is counted in our own beats, so that pausing the whole graph kills nobody.
        """
        self._mark(time.monotonic_ns())
        killed = []
        for peer, (last, beats) in self._unchanged.items():
            pulse = self._pulse(peer)
            beats = beats + 1 if pulse == last else 0
            if beats >= (FROZEN_BEATS if pulse else STARTING_BEATS):
                killed += [peer] * self._kill(peer)
                beats = 0
            self._unchanged[peer] = pulse, beats
        return killed

    def silent(self) -> list[str]:
        """Name the peers that are dead, frozen or still starting."""
        now = time.monotonic_ns()
        return [p for p in self._unchanged if abs(now - self._pulse(p)) > SILENT_S * 1e9]

    def close(self) -> None:
        """Stop beating, and give up the lock."""
        self._mark(0)
        self._file.close()

    def _mark(self, nanoseconds: int) -> None:
        os.utime(self._file.fileno(), ns=(nanoseconds, nanoseconds))

    def _pulse(self, peer: str) -> int:
        try:
            return os.stat(f"{self._folder}/{peer}").st_mtime_ns
        except FileNotFoundError:
            return 0

    def _kill(self, peer: str) -> bool:
        try:
            with open(self._folder / peer, "rb") as file:
                if _lock(file.fileno()):
                    return False
                os.kill(int(file.read()), signal.SIGKILL)
        except (OSError, ValueError):  # it has ended, or is only now beginning
            return False
        return True


def _lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
