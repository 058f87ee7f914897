import signal
import subprocess
import sys

import pytest

from postman_robot.nodes.heartbeat import FROZEN_BEATS, Heartbeat
from postman_robot.nodes.state import Checkpoint
from postman_robot.site import InputError

PEER = """
import sys, pathlib
from postman_robot.nodes.heartbeat import Heartbeat
Heartbeat(pathlib.Path(sys.argv[1]), "b", []).beat()
print(flush=True)
sys.stdin.read()
"""


def test_a_frozen_peer_is_killed_but_a_dead_ones_id_is_left_alone(tmp_path):
    watcher = Heartbeat(tmp_path, "a", ["a", "b"])
    assert watcher.silent() == ["b"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PEER, tmp_path], **pipes) as peer:
        peer.stdout.readline()
        with pytest.raises(InputError, match="already running"):
            Heartbeat(tmp_path, "b", [])
        assert [name for _ in range(FROZEN_BEATS + 1) for name in watcher.beat()] == ["b"]
        assert peer.wait() == -signal.SIGKILL
    assert not any(watcher.beat() for _ in range(3 * FROZEN_BEATS))


def test_a_checkpoint_is_found_again_or_named_as_damaged(tmp_path):
    assert Checkpoint(tmp_path / "c.npy", 2).read() is None
    Checkpoint(tmp_path / "c.npy", 2).write(1.5, -2.0)
    assert Checkpoint(tmp_path / "c.npy", 2).read() == [1.5, -2.0]
    (tmp_path / "c.npy").write_bytes(b"")
    with pytest.raises(InputError, match=r"c\.npy: damaged"):
        Checkpoint(tmp_path / "c.npy", 2)
