"""The navigation task as a Gymnasium environment, single and vector.

Importing this module registers it as "postman_robot/Navigation-v0".
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from postman_robot.learning.arrays import Array
from postman_robot.learning.kernel import kernel
from postman_robot.navigation.policy import ACTIONS, INPUTS
from postman_robot.simulation.arena import (
    ARRIVED,
    CONTACT,
    RUNNING,
    STUCK,
    Campus,
    advance,
    build_campus,
    new_errands,
    restart,
)
from postman_robot.site import RobotProfile, load_robot

Info = dict[str, Any]


class NavigationVectorEnv(VectorEnv):
    """`num_envs` robots in `buildings` generated buildings, which `world_seed` chooses.

    Observations and actions are the learned pilot's. An errand terminates on arrival or contact,
    and is truncated when stuck. It restarts on the next step. `threads` pay from about 256 robots.
    """

    metadata: ClassVar[Info] = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # type: ignore[misc]

    def __init__(
        self,
        num_envs: int = 1,
        robot: RobotProfile | str | None = None,
        buildings: int = 8,
        world_seed: int = 0,
        threads: int = 1,
    ) -> None:
        if min(num_envs, buildings, threads) < 1:
            raise ValueError("num_envs, buildings and threads must each be at least 1")
        profile = robot if isinstance(robot, RobotProfile) else load_robot(robot)
        self.num_envs = num_envs
        self.single_observation_space = Box(-32, 32, (INPUTS,), np.float32)
        self.single_action_space = Box(-1, 1, (ACTIONS,), np.float32)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._campus = build_campus([profile] * buildings, world_seed)
        self._errands: Array | None = None
        self._ends = np.full(num_envs, STUCK)
        share = -(-num_envs // threads)
        self._parts = [slice(first, first + share) for first in range(0, num_envs, share)]
        self._pool = ThreadPoolExecutor(threads)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Begin an errand for every robot."""
        super().reset(seed=seed)
        self._errands = new_errands(
            self._campus, self.num_envs, int(self.np_random.integers(2**62))
        )
        self._ends[:] = STUCK
        return self.step(np.zeros((self.num_envs, ACTIONS)))[0], {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        """Advance every robot by one control cycle."""
        errands, ends, rewards = self._errands, self._ends, np.empty(self.num_envs)
        if errands is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        if np.shape(actions) != (self.num_envs, ACTIONS) or not np.isfinite(actions).all():
            raise ValueError(f"actions must be finite, and of shape ({self.num_envs}, {ACTIONS})")
        errands["action"] = actions
        others = [
            self._pool.submit(_step, self._campus, errands[p], rewards[p], ends[p])
            for p in self._parts[1:]
        ]
        _step(self._campus, errands[self._parts[0]], rewards, ends)
        for other in others:
            other.result()
        arrived, contact = ends == ARRIVED, ends == CONTACT
        ended = arrived | contact
        info = {"arrived": arrived, "_arrived": ended, "contact": contact, "_contact": ended}
        return errands["inputs"].copy(), rewards, ended, ends == STUCK, info

    def close_extras(self, **kwargs: Any) -> None:
        """End the threads."""
        self._pool.shutdown()


class NavigationEnv(gymnasium.Env):
    """One robot of `NavigationVectorEnv`."""

    def __init__(
        self, robot: RobotProfile | str | None = None, buildings: int = 8, world_seed: int = 0
    ) -> None:
        self._batch = NavigationVectorEnv(1, robot, buildings, world_seed)
        self.observation_space = self._batch.single_observation_space
        self.action_space = self._batch.single_action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Begin an errand."""
        super().reset(seed=seed)
        self._batch.np_random = self.np_random
        return self._batch.reset()[0][0], {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, Info]:
        """Advance one control cycle."""
        inputs, rewards, ended, cut, infos = self._batch.step(np.asarray(action)[None])
        info = {name: bool(infos[name][0]) for name in ("arrived", "contact")}
        return inputs[0], float(rewards[0]), bool(ended[0]), bool(cut[0]), info


@kernel
def _step(campus: Campus, errands: Array, rewards: Array, ends: Array) -> None:
    for i in range(len(errands)):
        if ends[i] == RUNNING:
            rewards[i], ends[i] = advance(campus, errands[i])
        else:
            restart(campus, errands[i])
            rewards[i], ends[i] = 0.0, RUNNING


gymnasium.register(
    "postman_robot/Navigation-v0",
    f"{__name__}:NavigationEnv",
    vector_entry_point=f"{__name__}:NavigationVectorEnv",
)
