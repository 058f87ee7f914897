"""The demo and the launch file, as a user starts them."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from rooms import SITE_YAML, write_room

COMMAND = [sys.executable, "-m", "postman_robot"]


@pytest.mark.usefixtures("ros")
def test_the_demo_delivers_without_torch():
    no_torch = "import sys; sys.modules['torch'] = None; import postman_robot.__main__"
    words = ["demo", "--seconds", "150", "--coordinator", "hq", "--json"]
    output = subprocess.check_output([sys.executable, "-c", no_torch, *words], text=True)
    summary = json.loads(output.splitlines()[-1])
    parts = (summary[f"letters_{state}"] for state in ("waiting", "carried", "delivered"))
    assert sum(parts) == summary["letters_arrived"]
    assert summary["letters_delivered"] == sum(map(int, re.findall(r"posted (\d+)", output))) > 0
    assert (summary["seconds"], summary["contacts"]) == (150, 0)


@pytest.mark.usefixtures("ros")
def test_the_demo_listens_on_loopback_only_and_ends_cleanly_on_ctrl_c():
    environment = {key: value for key, value in os.environ.items() if "PROFILES" not in key}
    environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SUBNET"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*COMMAND, "demo"], env=environment, **pipes) as demo:
        try:
            assert any("going to" in line for line in demo.stdout)
            sockets = {
                os.readlink(fd) for fd in Path(f"/proc/{demo.pid}/fd").glob("*") if fd.is_socket()
            }
            tables = (Path("/proc/net", name) for name in ("udp", "udp6", "tcp", "tcp6"))
            rows = [
                line.split() for t in tables if t.exists() for line in t.read_text().splitlines()
            ]
        finally:
            demo.send_signal(signal.SIGINT)
        rest = demo.stdout.read()
    assert {row[1].split(":")[0] for row in rows if f"socket:[{row[9]}]" in sockets} == {"0100007F"}
    assert (demo.returncode, "Contacts: 0" in rest, "Traceback" in rest) == (0, True, False)


@pytest.mark.parametrize("command", ["demo", "simulate", "run"])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("room.yaml", "gone.yaml", r"site\.yaml, line 1: map: no such file"),
        ("3.6, 1.0", "6.0, 2.0", r"site\.yaml, line 3: .* out of reach"),
        ("battery", "policies: {navigator: room.png}\nbattery", r"room\.png: this is not a policy"),
    ],
)
def test_bad_input_is_one_line_before_anything_starts(tmp_path, command, old, new, message):
    from postman_robot.cli.main import main

    site = write_room(tmp_path, SITE_YAML.replace(old, new))
    with pytest.raises(SystemExit, match=f"^postman-robot: .*{message}.*$"):
        main([command, "--site", str(site)])


@pytest.mark.skipif(not shutil.which("ros2"), reason="the ros2 command is not installed")
@pytest.mark.usefixtures("ros")
def test_ros2_launch_delivers_and_ctrl_c_leaves_nothing(tmp_path):
    file = Path(__file__).parents[2] / "launch/sim.launch.py"
    words = ["ros2", "launch", file, f"site:={write_room(tmp_path)}", "speed:=5", "namespace:=bot"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(words, start_new_session=True, **pipes) as launch:
        try:
            echo = ["ros2", "topic", "echo", "--no-daemon", "--once", "--filter", "m.data > 0"]
            topic = ["/bot/mail/delivered", "std_msgs/msg/UInt32"]
            assert "data:" in subprocess.check_output([*echo, *topic], text=True, timeout=600)
        finally:
            os.killpg(launch.pid, signal.SIGINT)
        output = launch.stdout.read()
    assert "Traceback" not in output
    with pytest.raises(ProcessLookupError):
        os.killpg(launch.pid, 0)
