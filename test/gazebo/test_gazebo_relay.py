"""Against real, headless Gazebo."""

import contextlib
import dataclasses
import math
import os
import threading
from pathlib import Path

import numpy as np
import pytest
from nomad_bench import eventually

from postman_robot.gazebo.readings import GazeboReadings
from postman_robot.gazebo.startup import MISSING, find_gz, own_network_allowed, relay_command
from postman_robot.nodes.child import Child
from postman_robot.simulation.base import SimulatedBase
from postman_robot.site import load_site

pytestmark = pytest.mark.skipif(find_gz() is None, reason=MISSING)


class Gazebo:
    def __init__(self, site, pose):
        command, environment = relay_command(site, pose, 1, 15, gui=False)
        [self.world] = [Path(word) for word in command if word.endswith(".sdf")]
        self.readings, self._news = GazeboReadings(site.robot, 1), threading.Semaphore(0)
        self.relay = Child(command, self._news.release, environment)
        self._listen()

    def step(self, v, w):
        self.relay.send([v, w])
        self._listen()

    def processes(self):
        """The live members of the relay's process group."""
        found = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                state, _, group, *_ = stat.read_text().rpartition(")")[2].split()
                found += [stat.parent.name] * (
                    int(group) == self.relay.process.pid and state != "Z"
                )
        return found

    def _listen(self):
        assert self._news.acquire(timeout=150)
        [cycle] = self.relay.received()
        assert "error" not in cycle, cycle
        self.readings.update(cycle)


def exact_site():
    site = load_site(None)
    exact = {"noise_m": 0, "noise_fraction": 0, "fault_rate": 0, "sweep_s": 0, "levels": 0}
    sensors = tuple(dataclasses.replace(ring, **exact) for ring in site.robot.sensors)
    turned = dataclasses.replace(site.map, origin=(-3.0, 1.0, 0.4))
    return dataclasses.replace(
        site, map=turned, robot=dataclasses.replace(site.robot, sensors=sensors)
    )


def test_the_robot_senses_drives_and_bumps_as_the_built_in_one_and_leaves_nothing_behind(
    monkeypatch,
):
    monkeypatch.delenv("GZ_PARTITION", raising=False)
    site = exact_site()
    start = (*site.map.to_world((130, 58)).tolist(), 0.4)
    gazebo = Gazebo(site, start)
    with contextlib.closing(gazebo.relay):
        real, model = gazebo.readings, SimulatedBase(site.map, site.robot, start, 1)
        errors = []
        for v, w in [(0.3, -0.6)] * 26 + [(0.0, 0.0)] * 10:
            gazebo.step(v, w)
            model.step(v, w)
            twin = SimulatedBase(site.map, site.robot, real.true_pose, 1)
            errors += np.abs(np.clip(real.ranges, 0, 7) - np.clip(twin.ranges, 0, 7)).tolist()
        assert real.time == pytest.approx(model.time + 0.1)
        assert real.true_pose == pytest.approx(model.true_pose, abs=0.04)
        assert real.odometry == pytest.approx(model.odometry, abs=0.04)
        assert np.percentile(errors, 90) < 0.03
        assert real.velocity == pytest.approx((0, 0), abs=1e-3)
        assert (real.contacts, real.bumpers.any()) == (0, False)

        for _ in range(100):
            gazebo.step(0.3, 0.0)
        assert real.contacts >= 1
        assert math.cos(math.tau * np.flatnonzero(real.bumpers)[0] / 20) > 0.9
        assert len(gazebo.processes()) >= 2
        if own_network_allowed():
            networks = {os.readlink(f"/proc/{pid}/ns/net") for pid in gazebo.processes()}
            assert os.readlink("/proc/self/ns/net") not in networks
        gazebo.relay._input.close()  # all that a bridge does when it is killed
        eventually(lambda: not gazebo.processes())
        assert not gazebo.world.parent.exists()
