"""A site: its places, their mail, the battery and the cost."""

import math
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from postman_robot.site.errors import InputError
from postman_robot.site.geometry import Pose
from postman_robot.site.occupancy import OccupancyMap
from postman_robot.site.robot import RobotProfile, load_robot
from postman_robot.site.schema import unknown

if TYPE_CHECKING:
    from postman_robot.site.floor import FloorDistances

EXPECTED_PACE = 0.85  # of top speed; only a first guess, since the coordinator times real errands


@dataclass(frozen=True)
class LetterFlow:
    """Bundles of `batch` letters: one `every_s` seconds, or Poisson with `per_hour` letters."""

    per_hour: float = 0.0
    batch: int = 1
    every_s: float | None = None

    @property
    def per_second(self) -> float:
        """The mean number of letters a second."""
        return self.batch / self.every_s if self.every_s else self.per_hour / 3600


@dataclass(frozen=True)
class Place:
    """An office, the mailbox or the charger. `yaw` is the heading to stop in, if it matters."""

    name: str
    kind: str
    position: tuple[float, float] | None = None
    letters: LetterFlow = LetterFlow()
    yaw: float | None = None

    @property
    def pose(self) -> tuple[float, float, float]:
        """Where a robot that starts here stands."""
        if self.position is None:
            raise ValueError(f"'{self.name}' has no position")
        return (*self.position, self.yaw or 0.0)


@dataclass(frozen=True)
class BatteryModel:
    """A battery that is full at once on the charger if `charge_percent_per_s` is None."""

    drain_percent_per_s: float
    threshold_percent: float
    charge_percent_per_s: float | None = None


@dataclass(frozen=True)
class CostWeights:
    """What a carried letter and a percent below the threshold cost, beside a waiting letter."""

    carried: float = 0.5
    low_battery: float = 0.2


@dataclass(frozen=True)
class Handover:
    """What a pickup or a posting takes: a dwell, or a confirmation within `timeout_s`."""

    dwell_s: float = 0.0
    confirm: bool = False
    timeout_s: float = 60.0
    stated: bool = False


@dataclass(frozen=True, eq=False)
class Site:
    """Places go by their index in `places`. `stated_travel_s` is NaN where the map decides."""

    places: tuple[Place, ...]
    battery: BatteryModel
    stated_travel_s: NDArray[np.float64]
    wait_s: float = 10.0
    cost: CostWeights = CostWeights()
    max_wait_s: float | None = None
    handover: Handover = Handover()
    map: OccupancyMap | None = None
    robot: RobotProfile = field(default_factory=load_robot)
    policies: dict[str, Path] = field(default_factory=dict)
    path: Path = Path("site")

    @cached_property
    def names(self) -> list[str]:
        """The name of each place."""
        return [place.name for place in self.places]

    @cached_property
    def topic_names(self) -> list[str]:
        """Each place's name in a form that ROS allows: `Büro 2.14` is `Buro_2_14`."""
        taken: dict[str, None] = {}
        for name in self.names:
            plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
            topic = "_".join(re.findall("[A-Za-z0-9]+", plain))[:60].strip("_")
            topic = topic if topic[:1].isalpha() else f"place_{topic}".strip("_")
            while topic in taken or (topic != name and topic in self._indexes):
                topic += f"_{len(taken) + 1}"
            taken[topic] = None
        return list(taken)

    @cached_property
    def offices(self) -> list[int]:
        """The indexes of the offices."""
        return [i for i, place in enumerate(self.places) if place.kind == "office"]

    @cached_property
    def mailbox(self) -> int:
        """The index of the mailbox."""
        return [place.kind for place in self.places].index("mailbox")

    @cached_property
    def charger(self) -> int:
        """The index of the charger."""
        return [place.kind for place in self.places].index("charger")

    def index(self, name: str) -> int:
        """Find a place by name, in any letter case. A ValueError lists the valid names."""
        if name not in self._indexes and name_key(name) not in self._indexes:
            raise ValueError(unknown("place", name, self.names))
        return self._indexes[name if name in self._indexes else name_key(name)]

    def start_pose(self, name: str = "") -> Pose:
        """Return where a robot stands that starts at this place, or else at the charger."""
        return self.places[self.index(name) if name else self.charger].pose

    def require_map(self) -> OccupancyMap:
        """Return the map, for work that travel times alone cannot serve."""
        if self.map is None:
            raise InputError(self.path, "driving needs a 'map' and a 'position' for each place")
        return self.map

    @cached_property
    def travel_s(self) -> NDArray[np.float64]:
        """Seconds between places, the same both ways, with `wait_s` on the diagonal."""
        travel = self.stated_travel_s.astype(float)
        np.fill_diagonal(travel, self.wait_s)
        if np.isnan(travel).any():
            guess = np.array([self.travel_s_from(place.pose[:2]) for place in self.places])
            travel = np.where(np.isnan(travel), np.round((guess + guess.T) / 2), travel)
        return travel

    def travel_s_from(self, point: ArrayLike) -> NDArray[np.float64]:
        """Estimate the seconds from a point on the map to each place, with a quarter turn first."""
        driving = self.distances.metres_from(point) / (EXPECTED_PACE * self.robot.max_speed)
        return np.asarray(np.ceil(driving + math.pi / 2 / self.robot.max_turn_rate))

    @cached_property
    def floor(self) -> NDArray[np.bool_]:
        """The cells of the map that the robot can reach from the charger."""
        from postman_robot.site.floor import floor_around  # SciPy is slow to import

        start = self.places[self.charger].pose[:2]
        return floor_around(self.require_map(), self.robot.passable_m, start)

    @cached_property
    def distances(self) -> "FloorDistances":
        """The lengths of the ways to each place."""
        from postman_robot.site.floor import FloorDistances

        goals = [place.pose[:2] for place in self.places]
        return FloorDistances(self.require_map(), self.floor, goals)

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {key: i for i, name in enumerate(self.names) for key in (name, name_key(name))}


def name_key(name: str) -> str:
    """Fold the differences of case, spacing and accent encoding that do not make another name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
