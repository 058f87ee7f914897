import numpy as np
import pytest

from postman_robot.coordination.features import SHARED_FEATURES, describe
from postman_robot.coordination.ground import Ground
from postman_robot.coordination.scenes import survey
from postman_robot.simulation.errands import run_errands
from postman_robot.simulation.random_sites import random_problem


def after_random_errands(seed, offices=None):
    rng = np.random.default_rng(seed)
    ground = Ground.of(random_problem(rng, offices), 4, seed)
    for _ in range(10):
        allowed = ground.look()[1]
        run_errands(ground.problem, ground.runs, (rng.random(allowed.shape) * allowed).argmax(1))
    return ground.problem, ground.look()[0]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("scale", [0, 1, 1e6])
def test_rows_stay_small_whatever_the_site_and_the_backlog(seed, scale):
    problem, scenes = after_random_errands(seed)
    problem = problem._replace(rates=problem.rates * bool(scale), drain=problem.drain * bool(scale))
    scenes = scenes._replace(waiting=scenes.waiting * scale)
    errands = describe(problem, survey(problem), scenes, SHARED_FEATURES)
    assert np.abs(errands.rows).max() < 20 and np.isfinite(errands.costs).all()


def test_the_order_of_the_places_does_not_matter():
    problem, scenes = after_random_errands(1, offices=5)
    flipped = problem._replace(
        errand_s=problem.errand_s[::-1, ::-1].copy(),
        rates=problem.rates[::-1].copy(),
        batches=problem.batches[::-1].copy(),
        periodic=problem.periodic[::-1].copy(),
        mailbox=1,
        charger=0,
    )
    per_place = {n: getattr(scenes, n)[:, ::-1].copy() for n in ("errand_s", "waiting", "phases")}
    seen = scenes._replace(here=6 - scenes.here, **per_place)
    rows = describe(problem, survey(problem), scenes, SHARED_FEATURES).rows
    again = describe(flipped, survey(flipped), seen, SHARED_FEATURES).rows
    assert again[:, ::-1] == pytest.approx(rows, abs=1e-4)
