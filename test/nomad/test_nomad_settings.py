import contextlib

import pytest
from nomad_bench import emulator_in_room

from postman_robot.cli.main import main
from postman_robot.nomad.calibration import Calibration
from postman_robot.nomad.server import EmulatorServer
from postman_robot.nomad.settings import read_settings
from postman_robot.site import InputError, load_robot


def test_the_defaults_are_cautious_and_follow_the_profile():
    link, calibration = read_settings(load_robot(), "nomad")
    assert (link.model, link.robot_timeout_s, link.sonar_interval) == ("nomad200", 1, 6)
    assert link.accelerations == (295, 900, 900)
    assert tuple(calibration.ir_table_m) == Calibration().ir_table_m


def test_a_parameter_beats_the_file_which_beats_the_default(tmp_path):
    (tmp_path / "s.yaml").write_text("baud: 9600\nleft_wheel_first: yes\ntrack_m: 0.34\n")

    def declare(name, default, description):
        return 0.35 if name == "track_m" else default

    link, wheels = read_settings(load_robot("scout"), "/dev/x", str(tmp_path / "s.yaml"), declare)
    assert (link.model, link.baud, wheels.left_wheel_first) == ("scout", 9600, True)
    assert wheels.track_m == 0.35


@pytest.mark.parametrize(
    "line", ["baud: 115200", "robot_timeout_s: 0", "recentre_m: 90", "ir_table_m: [1]", "trak_m: 1"]
)
def test_an_unsafe_setting_is_refused_by_file_and_name(line, tmp_path):
    (tmp_path / "s.yaml").write_text(line)
    with pytest.raises(InputError, match=f"s.yaml, line 1.*{line.split(':')[0]}"):
        read_settings(load_robot(), "nomad", str(tmp_path / "s.yaml"))


def test_check_prints_the_state_and_moves_nothing(capsys):
    with contextlib.closing(EmulatorServer(emulator_in_room(pose=(7.4, 3, 0)))) as server:
        main(["check", "nomad", server.address])
        server.step()
        assert server.emulator.base.velocity == (0, 0)
        assert "IR        7 7 " in capsys.readouterr().out
        with pytest.raises(SystemExit, match="a scout sends 42 bytes of state, not 50"):
            main(["check", "nomad", server.address, "--robot", "scout"])
