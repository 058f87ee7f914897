"""The experiment behind table 1 of Buffet, Dutech and Charpillet, for one seed."""

import numpy as np

from postman_robot.learning.arrays import Floats
from postman_robot.learning.ascent import ascend, likelihood_gradient, perturbation_gradient
from postman_robot.learning.leading import TRAITS
from postman_robot.learning.weighing import BasicBehaviour
from postman_robot.simulation import tile_world_agents as agents
from postman_robot.simulation.tile_world_agents import Scene, build_scene, learn_behaviour

SCENES = ((1, 1), (2, 1), (1, 2), (2, 2))
PUBLISHED = {
    "mixed": (938, 110, 0, 180),
    "noisier": (745, 444, 90, 277),
    "scratch": (1200, 300, 0, 200),
}
RUN_STEPS = 10_000
TEST_RUNS = 4
NOISE = 0.2
# The paper's weights: 24 rounds of 400 steps stay under its 10,000.
WEIGHT_ROUNDS, WEIGHT_ROUND_STEPS = 24, 400
LED_ROUNDS, LED_ROLLOUT_STEPS = 100, 3000
PUSH_STEPS, AVOID_STEPS, PART_STEPS = 7_000_000, 50_000, 2_000_000
HEEDLESS_STEPS, SCRATCH_STEPS = 2_000_000, 3_000_000

# Where the led mix's ascent starts: a row per behaviour, a column per trait.
LED_START = np.array(
    [
        [1.0, 15.0, 5.0, 1.1, 0.2, 1.3],  # push
        [1.0, 1.0, 1.0, 10.0, 1.0, 1.0],  # avoid
        [0.3, 1.0, 300.0, 0.7, 0.3, 3.0],  # part
    ]
)
# Only ratios of appeal count, and a guard has no use for most traits.
_LEARNED = np.array(
    [
        [trait != "appeal" for trait in TRAITS],
        [False for _ in TRAITS],
        [trait in ("appeal", "loyalty", "doubt") for trait in TRAITS],
    ]
)


def learn_mixed_weights(scene: Scene, rng: np.random.Generator) -> Floats:
    """The paper's one weight per behaviour, by gradient ascent from zero."""

    def gradient(weights: Floats) -> Floats:
        scores = np.empty((WEIGHT_ROUND_STEPS, len(weights)))
        rewards = agents.play_mixed(scene, weights, WEIGHT_ROUND_STEPS, rng, scores)
        return likelihood_gradient(scores, rewards, memory=0.8)

    return ascend(gradient, np.zeros(scene.behaviours.max() + 1), WEIGHT_ROUNDS, step=1.0)


def learn_led_weights(scene: Scene, rng: np.random.Generator) -> Floats:
    """The led mix's eight free weights, by ascent on their logarithms."""

    def expand(logs: Floats) -> Floats:
        weights = LED_START.copy()
        weights[_LEARNED] *= np.exp(logs)
        return weights

    def rollout(logs: Floats, seed: int) -> float:
        luck = np.random.default_rng(seed)
        return float(agents.play_led(scene, expand(logs), LED_ROLLOUT_STEPS, luck).mean())

    start = np.zeros(_LEARNED.sum())
    return expand(ascend(lambda w: perturbation_gradient(rollout, w, rng), start, LED_ROUNDS, 0.1))


def _test_mixed(scene: Scene, weights: Floats, rng: np.random.Generator) -> float:
    unscored = np.empty((0, len(weights)))
    runs = [agents.play_mixed(scene, weights, RUN_STEPS, rng, unscored) for _ in range(TEST_RUNS)]
    return float(np.sum(runs)) / TEST_RUNS


def _test_led(scene: Scene, weights: Floats, rng: np.random.Generator) -> float:
    runs = [agents.play_led(scene, weights, RUN_STEPS, rng) for _ in range(TEST_RUNS)]
    return float(np.sum(runs)) / TEST_RUNS


def _mixed_columns(
    behaviours: list[BasicBehaviour], rng: np.random.Generator
) -> tuple[list[float], list[float]]:
    """Rewards with weights learned in each scene, and with those of the first."""
    scenes = [build_scene(behaviours, *objects) for objects in SCENES]
    weights = [learn_mixed_weights(scene, rng) for scene in scenes]
    own = [_test_mixed(scene, w, rng) for scene, w in zip(scenes, weights, strict=True)]
    return own, [own[0], *(_test_mixed(scene, weights[0], rng) for scene in scenes[1:])]


def _scratch_reward(tiles: int, holes: int, rng: np.random.Generator) -> float:
    """As in the paper: policy gradient for the smallest scene, Q-learning for the others."""
    if tiles == holes == 1:
        whole = learn_behaviour(agents.Lesson(tiles, holes), SCRATCH_STEPS, rng)
    else:
        whole = agents.learn_by_q(tiles, holes, SCRATCH_STEPS, rng)
    scene = build_scene([whole], tiles, holes)
    # The first configuration lists the objects in the order that it learned them in.
    alone = scene._replace(behaviours=scene.behaviours[:1], members=scene.members[:1])
    return _test_mixed(alone, np.zeros(1), rng)


def run_table(seed: int) -> dict[str, list[float]]:
    """Each column's reward per 10,000 steps in the four `SCENES`.

    A `_carried` column keeps the weights learned with one tile and one hole.
    """
    rng = np.random.default_rng(seed)
    push = learn_behaviour(agents.PUSH, PUSH_STEPS, rng)
    avoid = learn_behaviour(agents.AVOID, AVOID_STEPS, rng)
    part = learn_behaviour(agents.PART, PART_STEPS, rng)
    heedless = learn_behaviour(agents.HEEDLESS_PUSH, HEEDLESS_STEPS, rng)

    table = {}
    table["mixed"], table["mixed_carried"] = _mixed_columns([heedless, avoid], rng)
    noisier = heedless.noisier(NOISE)
    table["noisier"], table["noisier_carried"] = _mixed_columns([noisier, avoid], rng)
    table["scratch"] = [_scratch_reward(*objects, rng) for objects in SCENES]

    scenes = [build_scene([push, avoid, part], *objects) for objects in SCENES]
    weights = [learn_led_weights(scene, rng) for scene in scenes]
    table["best"] = [_test_led(scene, w, rng) for scene, w in zip(scenes, weights, strict=True)]
    table["best_carried"] = [table["best"][0], *(_test_led(s, weights[0], rng) for s in scenes[1:])]
    return table
