"""A demo in its own process, with awkward names, for the tests of whatever watches a robot."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from unittest import mock

from rooms import write_room

from postman_robot.nodes.loopback import claim_domain

MARKUP, FORMULA, ACCENTED = '<b>R&D "1"</b>', "=1+1", "Büro 2.14"
NAMESPACE = "floor2/pat"
SITE_YAML = f"""\
map: room.yaml
places:
  '{MARKUP}': {{kind: office, position: [3.6, 1.0], letters: {{every_s: 20}}}}
  {ACCENTED}: {{kind: office, position: [3.6, 2.9], letters: {{per_hour: 120}}}}
  '{FORMULA}': {{kind: office, position: [2.4, 2.0], letters: {{every_s: 30}}}}
  mailbox: {{kind: mailbox, position: [1.2, 2.9]}}
  charger: {{kind: charger, position: [1.2, 1.0]}}
battery: {{drain_percent_per_s: 0.01, threshold_percent: 40}}
"""


@contextmanager
def live_robot(folder, *options, site=SITE_YAML):
    """Yield a client and the demo's process, once the robot runs errands."""
    from postman_robot.nodes.client import Robot

    command = [sys.executable, "-m", "postman_robot", "demo", "--site", write_room(folder, site)]
    command += ["--seconds", "1e6", "--speed", "8", "--namespace", NAMESPACE, *options]
    with mock.patch.dict(os.environ):
        claim_domain().close()  # finds a free domain, for the demo to claim
        with subprocess.Popen(command) as demo, Robot(NAMESPACE, timeout_s=300) as robot:
            try:
                until(lambda: robot.status()["errand"])
                robot.timeout_s = 30
                yield robot, demo
            finally:
                demo.kill()


def until(condition, between=lambda: None, patience_s=90):
    """Return the condition's first true value."""
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        between()
        time.sleep(0.02)
    return value
