"""Where the letters are now, kept in step with the ledger."""

import numpy as np
from numpy.typing import NDArray

from postman_robot.coordination.ledger import Bundle, Ledger
from postman_robot.site import InputError, Site


class Mail:
    """Counts of letters per place. Anyone may add to the ledger; only this object moves letters."""

    def __init__(self, site: Site, ledger: Ledger) -> None:
        self._site, self._ledger, self._last_id = site, ledger, 0
        self.waiting = np.zeros(len(site.places), np.int64)
        self.collected = np.zeros(len(site.places), np.int64)
        self.carried = self.delivered = 0
        self._oldest_s = np.full(len(site.places), np.inf)
        self.refresh()

    @property
    def arrived(self) -> int:
        """How many letters the ledger holds."""
        return int(self.waiting.sum()) + self.carried + self.delivered

    def oldest_wait_s(self, time: float) -> NDArray[np.float64]:
        """How long the oldest letter at each place has waited."""
        return np.maximum(0.0, time - self._oldest_s)

    def refresh(self) -> list[Bundle]:
        """Take in the bundles that are new in the ledger, and return them."""
        bundles = self._ledger.bundles(self._last_id)
        for bundle in bundles:
            self._last_id = bundle.id
            if bundle.delivered_s is not None:
                self.delivered += bundle.letters
            elif bundle.collected_s is not None:
                self.carried += bundle.letters
            elif bundle.office in self._site.names:
                office = self._site.index(bundle.office)
                self.waiting[office] += bundle.letters
                self._oldest_s[office] = min(self._oldest_s[office], bundle.arrived_s)
            else:
                cause = f"letters wait at '{bundle.office}', which {self._site.path} lacks"
                raise InputError(self._ledger.path, f"{cause}; put that office back")
        return bundles

    def to_hand_over(self, place: int) -> int:
        """How many letters would change hands at `place`."""
        return self.carried if place == self._site.mailbox else int(self.waiting[place])

    def hand_over(self, place: int, time: float) -> int:
        """Collect or post at `place`, and return how many letters that moved."""
        letters = self.to_hand_over(place)
        if letters and place == self._site.mailbox:
            self._ledger.post(time)
            self.carried, self.delivered = 0, self.delivered + letters
        elif letters:
            self._ledger.collect(self._site.names[place], time, self._last_id)
            self.carried += letters
            self.collected[place] += letters
            self.waiting[place], self._oldest_s[place] = 0, np.inf
        return letters
