import numpy as np

from postman_robot.navigation.thesis_skill import GOAL_M, STEP_M
from postman_robot.site import load_site
from postman_robot.thesis.skill_training import Trainer, arrivals, arrived

SITE = load_site(None)


def test_training_finds_the_charger_by_lawful_steps():
    trainer = Trainer(SITE, SITE.charger, seed=1)
    weights = trainer.train(rounds=15).weights
    before = weights.copy()
    tracks = trainer.test(weights, 40)
    assert np.array_equal(weights, before)
    assert arrivals(tracks) > 0.4 > 0.2 > arrivals(trainer.test(np.zeros_like(weights), 40))
    for track in tracks:
        points = track[:, :2]
        assert np.hypot(*np.diff(points, axis=0).T).max() <= STEP_M + 1e-9
        columns, rows = (points / SITE.map.resolution).astype(int).T
        assert SITE.map.free[rows, columns].all()
        if arrived(track):
            assert np.hypot(*(points[-1] - trainer.places[SITE.charger])) <= GOAL_M


def test_a_seed_gives_one_policy():
    first, again, other = (Trainer(SITE, 0, seed).train(1).weights for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
