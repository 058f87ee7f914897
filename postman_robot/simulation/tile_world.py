"""The tile world: push tiles into holes on a small grid, seeing objects only roughly.

`cells` holds a row of (x, y) for the agent, then for each tile, then for each hole.
"""

from typing import Any

import gymnasium
import numpy as np
from numba import njit

from postman_robot.learning.arrays import Ints

SIZE = 6
INNER = SIZE - 2
MOVES = ((1, 0), (0, 1), (-1, 0), (0, -1))
ACTIONS = len(MOVES)
OPPOSITES = np.array([2, 3, 0, 1])
PERCEPTS = 16
SCORE = 1.0
FALL = -3.0


def _percept_table() -> Ints:
    dx, dy = np.mgrid[1 - SIZE : SIZE, 1 - SIZE : SIZE]
    direction = np.rint(np.arctan2(dy, dx) / (np.pi / 4)).astype(np.int64) % 8
    return np.asarray(direction + 8 * (np.maximum(abs(dx), abs(dy)) == 1))


_PERCEPT_AT = _percept_table()


@njit(cache=True, inline="always")
def percept(cells: Ints, item: int) -> int:
    """How object `item` looks: 0 to 7 anticlockwise from east, plus 8 if it is a neighbour."""
    dx, dy = cells[item + 1, 0] - cells[0, 0], cells[item + 1, 1] - cells[0, 1]
    return int(_PERCEPT_AT[dx + SIZE - 1, dy + SIZE - 1])


@njit(cache=True, inline="always")
def _occupant(cells: Ints, x: int, y: int) -> int:
    found = -1
    for row in range(len(cells)):
        if cells[row, 0] == x and cells[row, 1] == y:
            found = row
    return found


@njit(cache=True)
def _drop(cells: Ints, row: int, rng: np.random.Generator) -> None:
    while True:
        x, y = 1 + int(rng.random() * INNER), 1 + int(rng.random() * INNER)
        if _occupant(cells, x, y) < 0:
            cells[row, 0], cells[row, 1] = x, y
            return


@njit(cache=True)
def scatter(objects: int, rng: np.random.Generator) -> Ints:
    """A new scene: the agent anywhere, the objects on free inner cells."""
    cells = np.full((1 + objects, 2), -1, dtype=np.int64)
    cells[0, 0], cells[0, 1] = int(rng.random() * SIZE), int(rng.random() * SIZE)
    for row in range(1, len(cells)):
        _drop(cells, row, rng)
    return cells


@njit(cache=True)
def move(cells: Ints, tiles: int, action: int, rng: np.random.Generator) -> float:
    """Make one move in place, and return its reward."""
    dx, dy = MOVES[action]
    x, y = cells[0, 0] + dx, cells[0, 1] + dy
    if not (0 <= x < SIZE and 0 <= y < SIZE):
        return 0.0
    ahead = _occupant(cells, x, y)
    if ahead > tiles:
        return FALL
    if ahead > 0:
        beyond = _occupant(cells, x + dx, y + dy)
        if 0 < beyond <= tiles or not (1 <= x + dx <= INNER and 1 <= y + dy <= INNER):
            return 0.0
        if beyond > tiles:
            cells[0, 0], cells[0, 1] = x, y
            cells[ahead, 0] = cells[beyond, 0] = -1
            _drop(cells, ahead, rng)
            _drop(cells, beyond, rng)
            return SCORE
        cells[ahead, 0], cells[ahead, 1] = x + dx, y + dy
    cells[0, 0], cells[0, 1] = x, y
    return 0.0


class TileWorld(gymnasium.Env[Ints, np.int64]):
    """Observations are one `percept` per tile, then per hole; actions are east, north, west, south.

    The task never ends: wrap it in `TimeLimit` for episodes.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, tiles: int = 1, holes: int = 1, render_mode: str | None = None) -> None:
        most = INNER**2 - 1  # The agent may stand on an inner cell.
        if min(tiles, holes) < 0 or not 1 <= tiles + holes <= most:
            raise ValueError(f"the grid holds 1 to {most} objects, not {tiles} + {holes}")
        self.tiles, self.holes, self.render_mode = tiles, holes, render_mode
        self.observation_space = gymnasium.spaces.MultiDiscrete([PERCEPTS] * (tiles + holes))
        self.action_space = gymnasium.spaces.Discrete(ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Ints, dict[str, Any]]:
        super().reset(seed=seed)
        self.cells = scatter(self.tiles + self.holes, self.np_random)
        return self._observe(), {}

    def step(self, action: np.int64) -> tuple[Ints, float, bool, bool, dict[str, Any]]:
        if action not in range(ACTIONS):
            raise ValueError(f"actions are 0 to {ACTIONS - 1}, not {action!r}")
        reward = move(self.cells, self.tiles, int(action), self.np_random)
        return self._observe(), reward, False, False, {}

    def render(self) -> Any:
        grid = np.full((SIZE, SIZE), ".")
        grid[self.cells[:, 1], self.cells[:, 0]] = list("A" + "T" * self.tiles + "O" * self.holes)
        return "\n".join(" ".join(row) for row in grid[::-1])

    def _observe(self) -> Ints:
        offsets = self.cells[1:] - self.cells[0] + SIZE - 1
        return _PERCEPT_AT[offsets[:, 0], offsets[:, 1]]


gymnasium.register("postman_robot/TileWorld-v0", f"{__name__}:TileWorld", max_episode_steps=10_000)
