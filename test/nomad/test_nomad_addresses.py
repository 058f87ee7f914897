import pytest

from postman_robot.nomad.addresses import emulator_place, host_and_port


def test_a_host_has_the_robots_usual_port():
    assert host_and_port("nomad") == ("nomad", 65001)
    assert host_and_port("[::1]:7") == ("::1", 7)


@pytest.mark.parametrize("wrong", ["", "a:port", "a:70000", "tcp://a", "dev/ttyS0", "a..b"])
def test_other_text_is_refused(wrong):
    with pytest.raises(ValueError, match="not a host"):
        host_and_port(wrong)


def test_the_emulator_takes_only_loopback_or_a_new_path(tmp_path):
    assert emulator_place("127.0.0.1:7") == 7
    assert emulator_place(str(tmp_path / "tty")) == tmp_path / "tty"
    (tmp_path / "port").touch()
    (tmp_path / "link").symlink_to(tmp_path / "port")
    for taken in ("0.0.0.0:7", "nomad", str(tmp_path / "port"), str(tmp_path / "link")):
        with pytest.raises(OSError, match="the emulator"):
            emulator_place(taken)
