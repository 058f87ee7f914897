"""The learned pilot: a small network from features and the way ahead to a velocity."""

import dataclasses
import math
from typing import Any

import numpy as np

from postman_robot.learning.arrays import Array, Record
from postman_robot.learning.kernel import kernel
from postman_robot.learning.policy_file import PolicyError, PolicyFile
from postman_robot.navigation.route import LOOK_AHEAD_M, Guide
from postman_robot.sensing.fusion import Percept
from postman_robot.sensing.tables import SECTORS, beam_table, body_record
from postman_robot.site import RobotProfile
from postman_robot.site.geometry import Velocity

BETA = 2.0
INPUTS, HIDDEN, ACTIONS = SECTORS + 2 * len(LOOK_AHEAD_M) + 12, 64, 2
# Each layer is a matrix [inputs + 1, outputs] whose last row is the bias.
LAYERS = {
    "first": (INPUTS + 1, HIDDEN),
    "second": (HIDDEN + 1, HIDDEN),
    "last": (HIDDEN + 1, ACTIONS),
}
# The robots of training. A faster one is driven as the fastest of these.
TRAINED = {
    "radius_m": (0.1, 0.4),
    "max_speed": (0.2, 1.0),
    "max_turn_rate": (0.5, 2.5),
    "acceleration": (0.3, 2.0),
    "turn_acceleration": (1.0, 5.0),
}

Layers = tuple[Array, ...]


class LearnedPilot:
    """Runs a trained network. It makes its features from distances, with the beta it learned on."""

    follows_route = True

    def __init__(self, layers: Layers, beta: float, robot: RobotProfile) -> None:
        self._layers, self._beta = layers, beta
        limits: dict[str, Any] = {
            name: min(getattr(robot, name), most) for name, (_, most) in TRAINED.items()
        }
        self._body = body_record(dataclasses.replace(robot, **limits))
        self._inputs, self._scratch = (
            np.zeros(INPUTS, np.float32),
            np.zeros((2, HIDDEN), np.float32),
        )
        self._action = np.zeros(ACTIONS, np.float32)
        self._slowest = -math.inf if len(_sensed_sectors(robot)) == SECTORS else 0.0  # never blind
        still = np.zeros(SECTORS), np.zeros((len(LOOK_AHEAD_M), 2)), 0.0, 0.0, 0.0
        # Compile now, not while the robot moves.
        _steer(layers, self._body, beta, *still, self._inputs, self._scratch, self._action)

    def reset(self, goal_xy: tuple[float, float]) -> None:
        """Forget the last action."""
        self._action[:] = 0

    def steer(self, percept: Percept, guide: Guide) -> Velocity:
        """Return the wanted velocity for this cycle."""
        v, w = map(float, percept.velocity)
        seen = self._beta, percept.distances, guide.points, guide.remaining, v, w
        v, w = _steer(self._layers, self._body, *seen, self._inputs, self._scratch, self._action)
        return max(v, self._slowest), w


def make_pilot(policy: PolicyFile, robot: RobotProfile) -> LearnedPilot:
    """Check that a policy and a robot suit each other."""
    sectors, beta = policy.metadata.get("sectors"), policy.metadata.get("beta")
    if sectors != SECTORS:
        raise PolicyError(
            policy.path, f"it was made for other sensors: {sectors!r:.20} sectors, not {SECTORS}"
        )
    if not _sensed_sectors(robot) >= {sector % SECTORS for sector in range(-3, 4)}:
        cause = f"{robot.name} does not sense every sector within 67 degrees of ahead"
        raise PolicyError(policy.path, f"it was made for other sensors: {cause}")
    arrays = [policy.arrays.get(name, np.zeros(0)) for name in LAYERS]
    sound = all(a.dtype.kind == "f" and np.isfinite(a).all() for a in arrays)
    if not (
        sound
        and [a.shape for a in arrays] == list(LAYERS.values())
        and isinstance(beta, float)
        and 0 < beta < 100
    ):
        raise PolicyError(policy.path, "its network does not fit this version; train it again")
    layers = tuple(np.ascontiguousarray(array, np.float32) for array in arrays)
    return LearnedPilot(layers, beta, robot)


def _sensed_sectors(robot: RobotProfile) -> set[int]:
    return {(b["sector"] + k) % SECTORS for b in beam_table(robot) for k in range(b["sectors"])}


@kernel
def observe(
    body: Record,
    beta: float,
    distances: Array,
    points: Array,
    remaining: float,
    v: float,
    w: float,
    action: Array,
    inputs: Array,
) -> None:
    """Fill in the network's inputs, each of about unit size. `action` is the last one taken."""
    for sector in range(SECTORS):
        inputs[sector] = 3 * math.exp(np.float32(-beta * distances[sector])) - 1
    for k in range(len(LOOK_AHEAD_M)):
        scale = 1 / max(LOOK_AHEAD_M[k], math.sqrt(points[k, 0] ** 2 + points[k, 1] ** 2))
        inputs[SECTORS + 2 * k] = 2 * scale * points[k, 0] - 1
        inputs[SECTORS + 2 * k + 1] = 2 * scale * points[k, 1]
    rest = inputs[SECTORS + 2 * len(LOOK_AHEAD_M) :]
    rest[0], rest[1] = (
        math.atan2(points[0, 1], points[0, 0]),
        math.atan2(points[1, 1], points[1, 0]),
    )
    rest[2] = max(0.0, 2 - remaining)
    rest[3], rest[4] = 2 * v / body.speed - 1, w / body.turn_rate
    rest[5], rest[6] = min(max(action[0], -1.0), 1.0), min(max(action[1], -1.0), 1.0)
    rest[7], rest[8] = 6 * (body.radius - 0.25), 3 * (body.speed - 0.55)
    rest[9], rest[10] = body.turn_rate - 1.2, 1.5 * (body.acceleration - 0.9)
    rest[11] = 0.5 * (body.turn_acceleration - 2.4)


@kernel
def forward(layers: Layers, inputs: Array, scratch: Array, action: Array) -> None:
    """Write the network's mean action."""
    _hidden_layer(layers[0], inputs, scratch[0])
    _hidden_layer(layers[1], scratch[0], scratch[1])
    last = layers[2]
    ahead, turn = last[HIDDEN, 0], last[HIDDEN, 1]
    for i in range(HIDDEN):
        ahead, turn = ahead + last[i, 0] * scratch[1, i], turn + last[i, 1] * scratch[1, i]
    action[0], action[1] = ahead, turn


@kernel
def _hidden_layer(weights: Array, inputs: Array, outputs: Array) -> None:
    """Four inputs a pass, of which every layer has a multiple, keep the vector units busy."""
    for j in range(len(outputs)):
        outputs[j] = weights[len(inputs), j]
    for i in range(len(inputs) // 4):
        a, b, c, d = inputs[4 * i], inputs[4 * i + 1], inputs[4 * i + 2], inputs[4 * i + 3]
        for j in range(len(outputs)):
            outputs[j] += (
                a * weights[4 * i, j]
                + b * weights[4 * i + 1, j]
                + c * weights[4 * i + 2, j]
                + d * weights[4 * i + 3, j]
            )
    for j in range(len(outputs)):
        outputs[j] = max(outputs[j], np.float32(0))


@kernel
def to_velocity(body: Record, action: Array) -> Velocity:
    """Map an action in [-1, 1] x [-1, 1] to a speed from 60% astern to full ahead, and a turn."""
    ahead, turn = min(max(action[0], -1.0), 1.0), min(max(action[1], -1.0), 1.0)
    return body.speed * (0.8 * ahead + 0.2), body.turn_rate * turn


@kernel
def _steer(
    layers: Layers,
    body: Array,
    beta: float,
    distances: Array,
    points: Array,
    remaining: float,
    v: float,
    w: float,
    inputs: Array,
    scratch: Array,
    action: Array,
) -> Velocity:
    observe(body[0], beta, distances, points, remaining, v, w, action, inputs)
    forward(layers, inputs, scratch, action)
    return to_velocity(body[0], action)
