"""A child process that talks in lines of JSON, and never makes its parent wait."""

import contextlib
import json
import os
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any, cast

PARTING_S = 2.0


class Child:
    """`wake` is called from another thread for each message, and once more if the child ends.

    The child leads a process group, which Ctrl-C does not reach. It must end when its input closes.
    """

    def __init__(
        self,
        command: Sequence[str],
        wake: Callable[[], object],
        environment: Mapping[str, str] | None = None,
    ) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, env=environment, process_group=0
        )
        self.ended, self._wake, self._inbox = False, wake, deque[dict[str, Any]]()
        self._input = cast(IO[bytes], self.process.stdin)
        os.set_blocking(self._input.fileno(), False)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def send(self, message: object) -> None:
        """Send a short message, or drop it if the child has ended or stopped reading."""
        with contextlib.suppress(BrokenPipeError, BlockingIOError):
            os.write(self._input.fileno(), json.dumps(message).encode() + b"\n")

    def received(self) -> list[dict[str, Any]]:
        """Take the messages that have come."""
        return [self._inbox.popleft() for _ in range(len(self._inbox))]

    def close(self) -> None:
        """Let the child finish, then end whatever is left of it and its own children."""
        self._wake = lambda: None
        self._input.close()
        self._reader.join(PARTING_S)
        if self.process.returncode is None:  # not yet reaped, so the id is still its own
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def _read(self) -> None:
        with cast(IO[bytes], self.process.stdout) as lines:
            for line in lines:
                if line.startswith(b"{") and line.endswith(b"}\n"):  # libraries print here too
                    self._inbox.append(json.loads(line))
                    self._wake()
        self.ended = True
        self._wake()
