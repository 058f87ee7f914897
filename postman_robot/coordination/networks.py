"""The `rbi` and `hq` policies: one small network, applied to each errand's row in turn."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from postman_robot.coordination.features import (
    FEATURES_PER_PLACE,
    SHARED_FEATURES,
    Errands,
    describe,
)
from postman_robot.coordination.problem import Problem
from postman_robot.coordination.scenes import Scenes, Survey
from postman_robot.learning.arrays import Floats
from postman_robot.learning.perceptron import Layers, new_layers, outputs

_ACTOR, _CRITIC = (SHARED_FEATURES, 64, 32), (SHARED_FEATURES, 64, 64)
_HYSTERESIS = {"rbi": 12.0, "hq": 0.4}


@dataclass(frozen=True)
class NetworkPolicy:
    """The `critic` predicts an errand's completion cost: all that follows it, beyond the mean.

    `rbi` ranks errands by its `actor`, and needs the critic only to learn. `hq` has no actor: an
    errand's value is minus its own cost and its completion cost, in loads held for a typical trip.
    """

    actor: Layers
    critic: Layers

    @classmethod
    def untrained(cls, method: str, rng: np.random.Generator) -> "NetworkPolicy":
        """Draw the networks of `rbi` or `hq`."""
        return cls(new_layers(_ACTOR, rng) if method == "rbi" else [], new_layers(_CRITIC, rng))

    @classmethod
    def from_arrays(
        cls, method: str, arrays: dict[str, NDArray[Any]], places: int
    ) -> "NetworkPolicy":
        """The inverse of `arrays`, for a site with so many places. A misfit is a ValueError."""
        width = SHARED_FEATURES
        if len(arrays["critic0"]) != width:
            width += FEATURES_PER_PLACE * places

        def read(name: str, sizes: tuple[int, ...]) -> Layers:
            shapes = zip((width, *sizes[1:]), (*sizes[1:], 1), strict=True)
            return [
                arrays[f"{name}{depth}"].astype(np.float32).reshape(shape)
                for depth, shape in enumerate(shapes)
            ]

        return cls(read("actor", _ACTOR) if method == "rbi" else [], read("critic", _CRITIC))

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The layers by name, for a policy file."""
        networks = {"actor": self.actor, "critic": self.critic}
        return {f"{name}{i}": x for name, layers in networks.items() for i, x in enumerate(layers)}

    @property
    def method(self) -> str:
        """`rbi` or `hq`."""
        return "rbi" if self.actor else "hq"

    @property
    def hysteresis(self) -> float:
        """By how much another index must pass the active one to interrupt it."""
        return _HYSTERESIS[self.method]

    @property
    def width(self) -> int:
        """The length of the rows that the networks take."""
        return len(self.critic[0])

    def widened(self, places: int) -> "NetworkPolicy":
        """A copy that behaves the same, but can learn to tell so many places apart."""
        extra = ((0, FEATURES_PER_PLACE * places), (0, 0))
        actor, critic = (
            [np.pad(layer, 0 if depth else extra) for depth, layer in enumerate(layers)]
            for layers in (self.actor, self.critic)
        )
        return NetworkPolicy(actor, critic)

    def rank(self, problem: Problem, survey: Survey, scenes: Scenes) -> Floats:
        """An index for each errand of each scene."""
        return self.score(describe(problem, survey, scenes, self.width), survey)

    def score(self, errands: Errands, survey: Survey) -> Floats:
        """`rank`, for errands already described."""
        if self.actor:
            return outputs(self.actor, errands.rows).astype(float)
        own = errands.costs / (errands.loads[:, None] * survey.trip_s)
        return -own - outputs(self.critic, errands.rows)
