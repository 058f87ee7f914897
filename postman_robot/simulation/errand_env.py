"""The errand model as a Gymnasium environment, registered as `postman_robot/Errands-v0`."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from postman_robot.coordination.problem import FULL, problem_of
from postman_robot.coordination.scenes import within_range
from postman_robot.learning.arrays import Flags
from postman_robot.simulation.errands import run_errand, start_runs
from postman_robot.site import Site, load_site

Observation = NDArray[np.float32]


class ErrandEnv(gymnasium.Env[Observation, np.int64]):
    """An action is the next place, and the reward is minus the cost summed over that errand.

    The observation is the letters waiting at each place, a one-hot of the robot's place, the
    letters carried and the battery's percent. Errands last different `info["seconds"]`, so the aim
    is the best reward per second. One that `info["action_mask"]` rules out would strand the
    robot, which goes to the charger instead. An episode is truncated after `seconds`.
    """

    def __init__(self, site: Site | str | Path | None = None, seconds: float = 100_000) -> None:
        self.site = site if isinstance(site, Site) else load_site(site)
        self._problem, self._seconds = problem_of(self.site), seconds
        places = len(self.site.places)
        many = np.finfo(np.float32).max
        high = np.array([many] * places + [1] * places + [many, FULL], np.float32)
        self.observation_space = gymnasium.spaces.Box(np.zeros_like(high), high)
        self.action_space = gymnasium.spaces.Discrete(places)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start at the charger, full and empty-handed."""
        super().reset(seed=seed)
        self._runs = start_runs(self._problem, 1, int(self.np_random.integers(2**63)))
        return self._observe(), {"action_mask": self.action_masks()}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Run one errand."""
        if not 0 <= action < len(self.site.places):
            raise ValueError(f"the actions are 0 to {len(self.site.places) - 1}, not {action}")
        place = int(action) if self.action_masks()[action] else self.site.charger
        seconds, cost = run_errand(self._problem, self._runs, 0, place)
        info = {"seconds": seconds, "place": place, "action_mask": self.action_masks()}
        return self._observe(), -cost, False, bool(self._runs.time[0] >= self._seconds), info

    def action_masks(self) -> Flags:
        """The errands that leave the charger in reach."""
        errand_s = self._problem.errand_s[self._runs.here[0]]
        return within_range(self._problem, errand_s, self._runs.battery[0])

    def _observe(self) -> Observation:
        runs = self._runs
        where = np.arange(len(self.site.places)) == runs.here[0]
        return np.concatenate(
            (runs.waiting[0], where, runs.carried, runs.battery), dtype=np.float32
        )


gymnasium.register("postman_robot/Errands-v0", f"{__name__}:ErrandEnv")
