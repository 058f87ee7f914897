"""Enters letters in the ledger: simulated ones, and real requests."""

import functools
from collections.abc import Mapping
from typing import Any

from postman_robot.coordination.ledger import FILE_NAME, Ledger
from postman_robot.nodes.shell import Shell
from postman_robot.simulation.letters import LetterStream

LEAP_S = 3600.0  # a clock that jumps this far brings no mail for the time between


class LettersNode(Shell):
    """A request is answered only once its letter is on disk."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("letters", parameters)
        self._seed = self.setting("seed", 0, "seed of the simulated mail")
        self._ledger = Ledger(self.state_dir / FILE_NAME)
        self._stream: LetterStream | None = None
        self._drawn_to = self._ledger.last_arrival_s()  # a restart neither skips nor repeats mail
        if self.setting("simulated", True, "make up mail at the site's rates"):
            self.cycle_timer(self._draw)
        for office in self.site.offices:
            add = functools.partial(self._add, self.site.names[office])
            self.trigger(f"add_letter/{self.site.topic_names[office]}", add)

    def close(self) -> None:
        self._ledger.close()
        super().close()

    def _add(self, office: str) -> str:
        self._ledger.add(office, 1, self.job_time())
        return f"a letter waits at {office}"

    def _draw(self) -> None:
        now = self.job_time()
        leapt = abs(now - self._drawn_to) > LEAP_S
        if self._stream is None or leapt:
            self._stream = LetterStream(self.site, self._seed, now if leapt else self._drawn_to)
        self._drawn_to = now
        for arrival in self._stream.until(now):
            self._ledger.add(self.site.names[arrival.place], arrival.letters, arrival.time)
