"""Training the pilot by PPO on generated buildings and varied robots."""

import dataclasses
import math
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import numpy as np
import torch

from postman_robot.learning.arrays import Array
from postman_robot.learning.kernel import kernel
from postman_robot.learning.policy_file import PolicyError, load_policy, save_policy
from postman_robot.learning.ppo import Ppo, Rollout
from postman_robot.learning.streams import normal
from postman_robot.navigation.pilots import KIND
from postman_robot.navigation.policy import (
    ACTIONS,
    BETA,
    HIDDEN,
    INPUTS,
    LAYERS,
    TRAINED,
    Layers,
    forward,
)
from postman_robot.sensing.tables import SECTORS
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
from postman_robot.site import RobotProfile, SensorRing, load_robot

ERRANDS, STEPS = 256, 64  # in one batch
BATCH = ERRANDS * STEPS
CURVES = ("samples", "reward", "arrived", "contact", "stuck")
_CHECKPOINT = "navigator checkpoint"


def varied_robots(count: int, seed: int) -> list[RobotProfile]:
    """Return robots of which a third are the default one, and the rest of any size and speed."""
    random, default = np.random.default_rng([seed, 5]), load_robot()
    robots = [default] * math.ceil(count / 3)
    while len(robots) < count:
        body: dict[str, Any] = {
            name: math.exp(random.uniform(*np.log(span))) for name, span in TRAINED.items()
        }
        rings = tuple(
            dataclasses.replace(ring, ring_radius_m=body["radius_m"] - 0.04)
            for ring in default.sensors
        )
        if random.random() < 0.4:  # a lidar, as fusion leaves it: the nearest point of each sector
            step, sweep_s = math.tau / SECTORS, random.choice([0.1, 0.2])
            lidar = SensorRing("scan", "lidar", SECTORS, 0.05, 3.0, 0.0, step, step)
            rings = (dataclasses.replace(lidar, sweep_s=sweep_s, noise_m=0.01, fault_rate=0.005),)
        robots.append(dataclasses.replace(default, sensors=rings, **body))
    return robots


class Trainer:
    """One run. The same seed and samples give the same policy, however often it is resumed."""

    def __init__(self, seed: int, samples: int) -> None:
        torch.set_num_threads(1)
        self.seed, self.batches, self.done = seed, math.ceil(samples / BATCH), 0
        self.curves = np.zeros((self.batches, len(CURVES)))
        buildings = min(max(self.batches // 6, 3), 192)
        self._campus = build_campus(varied_robots(buildings, seed), seed)
        self._errands = new_errands(self._campus, ERRANDS, seed)
        for errand in self._errands:
            restart(self._campus, errand)
        self._ppo = Ppo(INPUTS, HIDDEN, ACTIONS, seed)
        shapes = (STEPS + 1, INPUTS), (STEPS, ACTIONS), (STEPS, ACTIONS), (STEPS,), (STEPS,)
        self._buffers = [np.zeros((ERRANDS, *shape), np.float32) for shape in shapes]

    def train_batch(self, pool: Executor) -> None:
        """Drive every errand for STEPS cycles, and learn from that."""
        progress, layers = self.done / self.batches, tuple(self._ppo.actor.layers)

        def drive(part: slice) -> None:
            scratch, buffers = np.empty((2, HIDDEN), np.float32), (b[part] for b in self._buffers)
            _drive(
                self._campus, self._errands[part], layers, Ppo.spread(progress), scratch, *buffers
            )

        list(pool.map(drive, [slice(i, i + 32) for i in range(0, ERRANDS, 32)]))
        inputs, means, actions, rewards, ends = self._buffers
        rollout = Rollout(
            inputs, means, actions, rewards, (ends == ARRIVED) | (ends == CONTACT), ends == STUCK
        )
        self._ppo.update(rollout, progress, np.random.default_rng([self.seed, 6, self.done]), pool)
        counts = np.bincount(ends.astype(int).ravel(), minlength=4)[[ARRIVED, CONTACT, STUCK]]
        self.curves[self.done] = (self.done + 1) * BATCH, rewards.mean(), *counts
        self.done += 1

    def save_policy(self, path: Path) -> None:
        """Write the pilot."""
        metadata = {
            "method": "ppo",
            "sectors": SECTORS,
            "beta": BETA,
            "seed": self.seed,
            "samples": self.done * BATCH,
        }
        save_policy(path, KIND, dict(zip(LAYERS, self._ppo.actor.layers, strict=True)), metadata)

    def save_checkpoint(self, path: Path) -> None:
        """Write all that is needed to go on."""
        save_policy(
            path, _CHECKPOINT, self._state(), {"run": [self.seed, self.batches], "done": self.done}
        )

    def resume(self, path: Path) -> None:
        """Go on from a checkpoint of the same run."""
        saved, state = load_policy(path, _CHECKPOINT), self._state()
        shapes = [
            {name: array.shape for name, array in arrays.items()}
            for arrays in (saved.arrays, state)
        ]
        if saved.metadata.get("run") != [self.seed, self.batches] or shapes[0] != shapes[1]:
            raise PolicyError(
                path, "this checkpoint is of another seed or length; repeat those, or delete it"
            )
        for name, array in state.items():
            array[...] = saved.arrays[name]
        self.done = saved.metadata["done"]

    def _state(self) -> dict[str, Array]:
        networks = self._ppo.actor.state() + self._ppo.critic.state()
        named: dict[str, Array] = {"curves": self.curves, "errands": self._errands.view(np.uint8)}
        return named | {f"network_{i}": array for i, array in enumerate(networks)}


@kernel
def _drive(
    campus: Campus,
    errands: Array,
    layers: Layers,
    spread: float,
    scratch: Array,
    inputs: Array,
    means: Array,
    actions: Array,
    rewards: Array,
    ends: Array,
) -> None:
    """Run each errand through all its steps in turn, so that its building stays in the cache."""
    for e in range(len(errands)):
        errand = errands[e]
        for step in range(STEPS + 1):
            for i in range(INPUTS):
                inputs[e, step, i] = errand.inputs[i]
            if step == STEPS:
                break
            forward(layers, inputs[e, step], scratch, means[e, step])
            for i in range(ACTIONS):
                errand.action[i] = actions[e, step, i] = means[e, step, i] + spread * normal(
                    errand.stream
                )
            rewards[e, step], ends[e, step] = advance(campus, errand)
            if ends[e, step] != RUNNING:
                restart(campus, errand)
