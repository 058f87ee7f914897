from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.importorskip("torch", reason="training needs torch: install the [train] extra")

from postman_robot.learning.policy_file import PolicyError
from postman_robot.navigation.training import BATCH, Trainer


def train(trainer, batches, threads=1):
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(batches):
            trainer.train_batch(pool)
    return trainer


def test_it_learns_to_arrive():
    curves = train(Trainer(1, 24 * BATCH), 24).curves
    assert curves[-4:, 1].mean() > curves[:4, 1].mean() + 0.03
    assert curves[-4:, 2].sum() > curves[-4:, 3:].sum()


def test_neither_threads_nor_an_interruption_change_the_policy(tmp_path):
    train(Trainer(2, 3 * BATCH), 3).save_policy(tmp_path / "whole")
    train(Trainer(2, 3 * BATCH), 1, threads=2).save_checkpoint(tmp_path / "checkpoint")
    (resumed := Trainer(2, 3 * BATCH)).resume(tmp_path / "checkpoint")
    train(resumed, 2, threads=2).save_policy(tmp_path / "resumed")
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "resumed").read_bytes()
    with pytest.raises(PolicyError, match="another seed"):
        Trainer(3, 3 * BATCH).resume(tmp_path / "checkpoint")
