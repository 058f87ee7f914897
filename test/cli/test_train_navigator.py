import numpy as np
import pytest
from navigation_scenes import NOMAD

pytest.importorskip("torch", reason="training needs torch: install the [train] extra")

from postman_robot.cli import train_navigator
from postman_robot.cli.main import main
from postman_robot.navigation.pilots import load_pilot
from postman_robot.navigation.training import BATCH, Trainer


def test_train_resumes_after_an_interrupt_and_writes_curves(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    words, train_batch = (
        f"train navigator --samples {2 * BATCH} --out p.npz".split(),
        Trainer.train_batch,
    )

    def interrupted(trainer, pool):
        if trainer.done:
            raise KeyboardInterrupt
        train_batch(trainer, pool)

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(train_navigator, "CHECKPOINT_EVERY", 1)
        patch.setattr(Trainer, "train_batch", interrupted)
        main(words)
    main(words)
    assert f"at {BATCH:,} samples" in capsys.readouterr().out
    assert np.genfromtxt("p.curves.csv", delimiter=",", names=True)["samples"].tolist() == [
        BATCH,
        2 * BATCH,
    ]
    assert {file.name for file in tmp_path.glob("p.*")} == {"p.npz", "p.curves.csv", "p.curves.png"}
    assert load_pilot("p.npz", NOMAD).follows_route
