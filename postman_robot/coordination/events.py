"""What the postman tells of its work."""

from typing import NamedTuple


class Event(NamedTuple):
    """Something an operator would want in the log.

    `kind` is arrival, errand, reached, collected, posted, charging, interrupted, failed or held.
    """

    time: float
    kind: str
    place: str = ""
    letters: int = 0
    detail: str = ""
