"""What the postman needs of whatever moves the robot."""

from enum import Enum, auto
from typing import NamedTuple, Protocol

from postman_robot.site import Place


class Ending(Enum):
    """How a drive ended. A dropped one says nothing about its place, and is simply chosen again."""

    ARRIVED = auto()
    FAILED = auto()
    DROPPED = auto()


class Outcome(NamedTuple):
    """The end of a drive, and its cause."""

    ending: Ending
    reason: str = ""


class Legs(Protocol):
    """No call blocks: the postman starts something, then asks how it is going."""

    def go(self, place: Place) -> None:
        """Start driving to `place`."""

    def halt(self) -> None:
        """Give up the drive, if there is one."""

    def outcome(self) -> Outcome | None:
        """Say how the drive ended, or None while it goes on."""

    def set_docked(self, docked: bool) -> None:
        """Start the base's own docking or undocking, if it has any."""

    def docking(self) -> bool:
        """Say whether that manoeuvre still goes on."""
