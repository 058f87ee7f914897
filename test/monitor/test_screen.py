import json
import subprocess
import sys

import pytest

from postman_robot.cli.main import main


def test_monitor_without_a_screen_says_so(monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM", raising=False)
    with pytest.raises(SystemExit, match="needs a screen"):
        main(["monitor"])


def test_demo_opens_the_panel_on_a_screen_but_never_with_json(ros, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "none")
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")  # shows what the panel's process imports
    demo = [sys.executable, "-m", "postman_robot", "demo", "--coordinator=heuristic"]
    watched = subprocess.run([*demo, "--seconds=15"], capture_output=True, text=True, check=True)
    assert "postman_robot.monitor.panel" in watched.stderr and "Traceback" not in watched.stderr
    plain = subprocess.run([*demo, "--seconds=1", "--json"], capture_output=True, text=True)
    assert "postman_robot.cli.control" not in plain.stderr
    assert json.loads(plain.stdout.splitlines()[-1])["seconds"] == 1
