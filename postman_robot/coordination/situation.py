"""What the dispatcher is told, and what it answers."""

from dataclasses import dataclass, field

from postman_robot.learning.arrays import Floats


@dataclass(frozen=True)
class Situation:
    """The present. Arrays are per place, and `here` is -1 between places.

    `travel_s` is the map's estimate from where the robot is: `wait_s` at `here`, and infinite where
    there is no way.
    """

    time: float
    here: int
    travel_s: Floats
    waiting: Floats
    oldest_wait_s: Floats
    carried: int
    battery_percent: float


@dataclass(frozen=True)
class Decision:
    """Where to go; the place where the robot stands means a wait.

    `indexes` is the policy's view of every errand, higher being better, and `reason` says if a rule
    overrode it. For `hq` and `weighed`, `values` holds that of each sub-behaviour that may act.
    """

    place: int
    indexes: Floats
    reason: str
    values: dict[str, float] = field(default_factory=dict)
