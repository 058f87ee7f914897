"""Each node's pulse, and its watch on those of its peers.

Pulses are files, not topics: a process id that came over the network must never be killed. A node
holds a lock on its file for as long as it lives, which proves that the id is still its own.
"""

import fcntl
import os
import signal
import struct
import time
from collections.abc import Sequence
from pathlib import Path

from postman_robot.site import InputError

BEAT_S, SILENT_S = 0.1, 0.25
FROZEN_BEATS, STARTING_BEATS = 30, 3000
_PULSE = struct.Struct("qq")  # process id, and monotonic nanoseconds or 0 while it starts


class Heartbeat:
    """One node's end of it."""

    def __init__(self, folder: Path, name: str, peers: Sequence[str]) -> None:
        (folder / "pulse").mkdir(parents=True, exist_ok=True)
        self._peers = {
            node: os.open(folder / "pulse" / node, os.O_RDWR | os.O_CREAT, 0o600)
            for node in dict.fromkeys([name, *peers])
        }
        self._own = self._peers.pop(name)
        for _ in range(10):  # a peer may be testing the lock this instant
            if _lock(self._own, fcntl.LOCK_EX):
                break
            time.sleep(0.05)
        else:
            raise InputError(folder, f"'{name}' is already running with this state folder")
        self._mark(0)
        # Peers take turns, so that one does the killing.
        self._turn = 2 * sum(peer < name for peer in self._peers)
        self._unchanged = dict.fromkeys(self._peers, ((0, 0), 0))

    def beat(self) -> list[str]:
        """Show that this node runs. Kill the peers that have frozen, and return their names.

        Time is counted in our own beats, so that pausing the whole graph kills nobody.
        """
        self._mark(time.monotonic_ns())
        killed = []
        for peer, (last, beats) in self._unchanged.items():
            pulse = self._pulse(peer)
            beats = beats + 1 if pulse == last else 0
            if beats >= self._turn + (FROZEN_BEATS if pulse[1] else STARTING_BEATS):
                killed += [peer] * self._kill(peer, pulse)
                beats = 0
            self._unchanged[peer] = pulse, beats
        return killed

    def is_silent(self, peer: str) -> bool:
        """Say whether a watched peer is dead, frozen or still starting."""
        if peer not in self._peers:
            return False
        return abs(time.monotonic_ns() - self._pulse(peer)[1]) > SILENT_S * 1e9

    def silent(self) -> list[str]:
        """Name all such peers."""
        return list(filter(self.is_silent, self._peers))

    def close(self) -> None:
        """Stop beating, and give up the lock."""
        self._mark(0)
        for descriptor in (self._own, *self._peers.values()):
            os.close(descriptor)

    def _mark(self, nanoseconds: int) -> None:
        os.pwrite(self._own, _PULSE.pack(os.getpid(), nanoseconds), 0)

    def _pulse(self, peer: str) -> tuple[int, int]:
        pulse = os.pread(self._peers[peer], _PULSE.size, 0)
        return _PULSE.unpack(pulse.ljust(_PULSE.size, b"\0"))

    def _kill(self, peer: str, pulse: tuple[int, int]) -> bool:
        # Watchers share the lock, so only the node itself can make this fail.
        if _lock(self._peers[peer], fcntl.LOCK_SH) or self._pulse(peer) != pulse or pulse[0] <= 0:
            fcntl.flock(self._peers[peer], fcntl.LOCK_UN)
            return False
        try:
            os.kill(pulse[0], signal.SIGKILL)
        except ProcessLookupError:
            return False
        return True


def _lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
