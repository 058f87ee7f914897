import errno
import pickle

import numpy as np
import pytest

from postman_robot.learning import policy_file
from postman_robot.learning.atomic import atomic_write
from postman_robot.learning.policy_file import PolicyError, load_policy, save_policy


def test_round_trip_and_wrong_kind(tmp_path):
    save_policy(tmp_path / "p", "navigator", {"w": np.eye(2)}, {"seed": 3})
    policy = load_policy(tmp_path / "p", "navigator")
    assert (policy.arrays["w"].tolist(), policy.metadata) == ([[1, 0], [0, 1]], {"seed": 3})
    with pytest.raises(PolicyError, match="a navigator policy, not a coordinator"):
        load_policy(tmp_path / "p", "coordinator")


def test_a_newer_version_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(policy_file, "VERSION", 99)
        save_policy(tmp_path / "p", "k", {}, {})
    with pytest.raises(PolicyError, match="version 99"):
        load_policy(tmp_path / "p", "k")


def test_pickles_are_never_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    (tmp_path / "a").write_bytes(pickle.dumps(Touch()))
    np.savez(tmp_path / "b.npz", postman_robot=np.array([Touch()]))
    for name in ("a", "b.npz"):
        with pytest.raises(PolicyError, match="not a policy file"):
            load_policy(tmp_path / name, "k")
    assert not (tmp_path / "ran").exists()


def test_damage_is_refused_or_harmless(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "p"
    save_policy(path, "k", {"w": np.arange(50.0)}, {})
    whole, refused = path.read_bytes(), 0
    for at in rng.integers(len(whole), size=100):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :])
        try:
            assert load_policy(path, "k").arrays["w"].tolist() == list(range(50))
        except PolicyError:
            refused += 1
    assert refused > 50


def test_a_full_disk_leaves_the_last_good_copy(tmp_path):
    (tmp_path / "p").write_text("good")
    with pytest.raises(OSError, match=r"No space.*/p'"), atomic_write(tmp_path / "p") as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("p", "good")]
