"""Proximal policy optimisation (Schulman et al. 2017) of a Gaussian policy, with torch."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch

from postman_robot.learning.arrays import Array

DISCOUNT, TRACE, CLIP = 0.98, 0.9, 0.2
EPOCHS, MINIBATCH = 2, 2048
LEARNING_RATE = 3e-3
FIRST_SPREAD, LAST_SPREAD = 0.6, 0.2  # of the exploration noise


class Rollout(NamedTuple):
    """Experience as [environment, step, ...]. `inputs` has one more step than the others."""

    inputs: Array
    means: Array
    actions: Array
    rewards: Array
    ended: Array  # nothing follows this step
    cut: Array  # the episode was stopped here, but could have gone on


def advantages(rewards: Array, values: Array, ended: Array, cut: Array) -> Array:
    """Generalised advantage estimation (Schulman et al. 2016, equation 16).

    The state after a cut is not kept, so the one before it stands in.
    """
    following = np.where(cut, values[:, :-1], values[:, 1:]) * ~ended
    result = rewards + DISCOUNT * following - values[:, :-1]
    carried = np.float32(DISCOUNT * TRACE) * ~(ended | cut)
    for step in range(rewards.shape[1] - 2, -1, -1):
        result[:, step] += carried[:, step] * result[:, step + 1]
    return result


def clipped_loss(log_ratio: torch.Tensor, advantage: torch.Tensor) -> torch.Tensor:
    """Minus the clipped surrogate objective (Schulman et al. 2017, equation 7)."""
    ratio = log_ratio.exp()
    return -torch.minimum(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage).mean()


class Network:
    """A ReLU network with its optimiser. Each layer is one matrix whose last row is the bias."""

    def __init__(self, sizes: Iterable[int], random: np.random.Generator) -> None:
        self.layers = [
            random.normal(0, math.sqrt(1 / a), (a + 1, b)).astype(np.float32)
            for a, b in pairwise(sizes)
        ]
        self.layers[-1] *= 0.05
        for layer in self.layers:
            layer[-1] = 0
        # The tensors share the arrays' memory, so compiled code always sees the newest weights.
        self._tensors = [
            torch.from_numpy(part).requires_grad_()
            for layer in self.layers
            for part in (layer[:-1], layer[-1])
        ]
        self._optimiser = torch.optim.Adam(self._tensors, betas=(0.9, 0.99), fused=True)
        # A step of nothing makes the optimiser's state.
        self.descend(self(torch.zeros(1, len(self.layers[0]) - 1)).sum() * 0, 0.0)

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        for i in range(0, len(self._tensors), 2):
            x = torch.addmm(self._tensors[i + 1], x.relu_() if i else x, self._tensors[i])
        return x

    def descend(self, loss: torch.Tensor, rate: float) -> None:
        """Take one step down the gradient of `loss`."""
        for tensor, gradient in zip(
            self._tensors, torch.autograd.grad(loss, self._tensors), strict=True
        ):
            tensor.grad = gradient
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()

    def state(self) -> list[Array]:
        """Return live views of all that training changes."""
        moments = [self._optimiser.state[tensor] for tensor in self._tensors]
        return self.layers + [moment[key].numpy() for moment in moments for key in sorted(moment)]


class Ppo:
    """An actor and a critic. `progress` runs from 0 to 1 over the training."""

    def __init__(self, inputs: int, hidden: int, actions: int, seed: int) -> None:
        random = np.random.default_rng([seed, 4])
        self.actor = Network((inputs, hidden, hidden, actions), random)
        self.critic = Network((inputs, hidden, hidden, 1), random)

    @staticmethod
    def spread(progress: float) -> float:
        """Return the standard deviation of the actions."""
        return float(FIRST_SPREAD * (LAST_SPREAD / FIRST_SPREAD) ** progress)

    def update(
        self, rollout: Rollout, progress: float, random: np.random.Generator, pool: Executor
    ) -> None:
        """Improve both networks, each in a thread of its own, which keeps the result repeatable."""
        with torch.no_grad():
            everything = torch.from_numpy(rollout.inputs).flatten(0, 1)
            values = torch.cat([self.critic(part) for part in everything.split(MINIBATCH)])
        values = values.numpy().reshape(rollout.inputs.shape[:2])
        gains = advantages(rollout.rewards, values, rollout.ended, rollout.cut)
        returns, gains = gains + values[:, :-1], (gains - gains.mean()) / (gains.std() + 1e-6)
        sharpness, rate = 0.5 / self.spread(progress) ** 2, LEARNING_RATE * (1.02 - progress)
        surprise = np.square(rollout.actions - rollout.means).sum(-1)
        order = random.permutation(gains.size)
        inputs = everything.index_select(
            0, torch.from_numpy(order + order // gains.shape[1])
        ).split(MINIBATCH)
        actions, surprises, gain, target = (
            torch.from_numpy(array.reshape(gains.size, -1).take(order, 0)).split(MINIBATCH)
            for array in (rollout.actions, surprise, gains, returns)
        )

        def actor_loss(i: int) -> torch.Tensor:
            means = self.actor(inputs[i])
            log_ratio = sharpness * (
                surprises[i] - (actions[i] - means).square().sum(1, keepdim=True)
            )
            # A mean far beyond the limits of the action would never explore back inside them.
            return (
                clipped_loss(log_ratio.clamp(max=3), gain[i])
                + 0.02 * torch.nn.functional.softshrink(means, 1.3).square().mean()
            )

        def critic_loss(i: int) -> torch.Tensor:
            return torch.nn.functional.mse_loss(self.critic(inputs[i]), target[i])

        def fit(network: Network, loss: Callable[[int], torch.Tensor]) -> None:
            for step in range(EPOCHS * len(inputs)):
                network.descend(loss(step % len(inputs)), rate)

        list(pool.map(fit, (self.actor, self.critic), (actor_loss, critic_loss)))
