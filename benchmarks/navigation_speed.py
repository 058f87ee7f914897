"""Per-core speed of the simulator and the trainer, beside ir-sim and Stable-Baselines3.

    pip install ir-sim stable-baselines3
    OMP_NUM_THREADS=1 python benchmarks/navigation_speed.py

Every figure is work per CPU-second of this process, after a warm-up. The rounds alternate between
ours and the peer's, and the median counts.
"""

import json
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium
import irsim
import numpy as np
import torch
import yaml
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

from postman_robot.cli.train_navigator import SAMPLES
from postman_robot.navigation.policy import ACTIONS, INPUTS
from postman_robot.navigation.training import BATCH, Trainer
from postman_robot.simulation.navigation_env import NavigationVectorEnv

ROUNDS = 5
Work = Callable[[], int]  # does some steps, and says how many


def our_simulator() -> Work:
    """The vector environment: a 12 m building, 32 cones, people, fusion, guard and rewards."""
    env = NavigationVectorEnv(256)
    state = {"inputs": env.reset(seed=1)[0]}

    def work() -> int:
        for _ in range(500):
            bearing = state["inputs"][:, 24]
            state["inputs"] = env.step(np.column_stack([1 - 2 * abs(bearing), 2 * bearing]))[0]
        return 500 * env.num_envs

    return work


def peer_simulator() -> Work:
    """A 12 m world with ten still obstacles, and one robot with 16 rays that drives in a circle."""
    lidar = {"name": "lidar2d", "range_max": 6.5, "angle_range": 6.28, "number": 16, "noise": True}
    robot = {
        "kinematics": {"name": "diff"},
        "shape": {"name": "circle", "radius": 0.265},
        "state": [6, 5, 0],
        "goal": [11, 11, 0],
        "sensors": [lidar],
    }
    box = {"name": "rectangle", "length": 1.0, "width": 0.6}
    spots = [[6 + 4 * float(np.cos(a)), 6 + 4 * float(np.sin(a)), 0] for a in np.arange(10) * 0.628]
    scene = {
        "world": {"height": 12, "width": 12, "step_time": 0.1},
        "robot": [robot],
        "obstacle": [{"shape": box, "state": spot} for spot in spots],
    }
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "scene.yaml")).write_text(yaml.safe_dump(scene))
        env = irsim.make(str(path), display=False, disable_all_plot=True, log_level="ERROR")

    def work() -> int:
        for _ in range(1000):
            env.step(np.array([[0.4], [0.4]]))
            env.get_lidar_scan()
        return 1000

    return work


def our_trainer() -> Work:
    """`train navigator` with its default settings, simulation included."""
    trainer, pool = Trainer(1, SAMPLES), ThreadPoolExecutor(1)

    def work() -> int:
        for _ in range(12):
            trainer.train_batch(pool)
        return 12 * BATCH

    return work


class FreeEnv(VecEnv):
    """64 environments that cost nothing."""

    def __init__(self) -> None:
        super().__init__(64, *(gymnasium.spaces.Box(-1, 1, (n,)) for n in (INPUTS, ACTIONS)))
        inputs = np.random.default_rng(1).uniform(-1, 1, (64, INPUTS)).astype(np.float32)
        self._step = inputs, inputs[:, 0].copy(), np.zeros(64, bool), [{}] * 64

    def reset(self) -> np.ndarray:
        return self._step[0]

    def step_wait(self) -> tuple:
        return self._step

    def get_attr(self, *_: object) -> list[None]:
        return [None] * 64

    close = env_is_wrapped = env_method = set_attr = step_async = get_attr


def peer_trainer() -> Work:
    """PPO with two layers of 64, 4 epochs, and our batch and minibatch sizes."""
    model = PPO("MlpPolicy", FreeEnv(), n_steps=BATCH // 64, batch_size=2048, n_epochs=4, seed=1)

    def work() -> int:
        model.learn(4 * BATCH)
        return 4 * BATCH

    return work


def compare(ours: Work, peer: Work) -> dict[str, float]:
    """Return both rates and their ratio."""
    rates: dict[Work, list[float]] = {ours: [], peer: []}
    for _ in range(1 + ROUNDS):
        for work, found in rates.items():
            start = time.process_time()
            found.append(work() / (time.process_time() - start))
    mine, theirs = (statistics.median(found[1:]) for found in rates.values())
    return {"ours": round(mine), "peer": round(theirs), "ratio": round(mine / theirs, 2)}


if __name__ == "__main__":
    torch.set_num_threads(1)
    print("simulator steps", json.dumps(compare(our_simulator(), peer_simulator())))
    print("trainer samples", json.dumps(compare(our_trainer(), peer_trainer())))
