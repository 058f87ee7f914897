"""Time the commands, the Python entry points and the ROS graph, small and at ten times the size.

python benchmarks/speed.py [WORD]    prints a Markdown table; WORD picks the rows that contain it
"""

import contextlib
import functools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from graph_rig import Rig
from large_site import MONTH_S, write_letters, write_site
from live_graph import cpu_s, first_move_s, real_time

from postman_robot.coordination.dispatcher import Dispatcher, Situation
from postman_robot.monitor.screen import panel_beside
from postman_robot.nodes.interfaces import prepare_ros
from postman_robot.nodes.loopback import claim_domain, keep_on_loopback
from postman_robot.nomad.emulator import Emulator
from postman_robot.nomad.server import EmulatorServer
from postman_robot.simulation.base import SimulatedBase
from postman_robot.simulation.errand_env import ErrandEnv
from postman_robot.simulation.navigation_env import NavigationEnv, NavigationVectorEnv
from postman_robot.simulation.tile_world import TileWorld
from postman_robot.simulation.whole_job import WholeJob
from postman_robot.site import load_site

POSTMAN_ROBOT = [sys.executable, "-m", "postman_robot"]
COMMANDS = [
    "--help",
    "site init {map} --out {folder}/new.yaml",
    "site check {site} --picture {folder}/site.png",
    "simulate --site {site} --seconds 3600 --record {folder}/run",
    "report {folder}/run --out {folder}/run.html",
    "demo --site {site} --seconds 120 --json",
    "evaluate coordinator --site {site} --letters {letters} --seconds {seconds}",
    "evaluate navigator --map {map} --count 20 --picture {folder}/routes.png",
    "train coordinator --site {site} --out {folder}/policy.npz",
]
# These need a running robot.
CONTROLS = ["status", "pause", "send-to mailbox", "add-letter office1", "emergency-stop"]
# These take no site, or only a small one.
FIXED = [
    "train navigator --out {folder}/navigator.npz",
    "train thesis-skill --out {folder}/thesis.npz",
    "reproduce thesis --out {folder}",
    "reproduce tile-world",
    "check nomad {nomad}",
]
# A small go-between, since a child's peak memory starts at that of the process that made it.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.run(sys.argv[1:], capture_output=True).returncode
peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(f"failed: {status}" if status else f"{time.perf_counter() - started:.2f} s, {peak_mb:.0f} MB")
"""


def command(template, inputs):
    """Return the wall time and the peak memory of one command."""
    words = [word.format(**inputs) for word in template.split()]
    measured = [sys.executable, "-S", "-c", MEASURE, *POSTMAN_ROBOT, *words]
    return subprocess.check_output(measured, text=True).strip()


def timed_into(times, name, call, repeats=1):
    """Note the mean time of a call, and return its result."""
    started = time.perf_counter()
    results = [call() for _ in range(repeats)]
    times[name] = f"{1000 * (time.perf_counter() - started) / repeats:,.3f} ms"
    return results[0]


def python_calls(path, robots, tiles):
    """Return the time of each entry point, by name."""
    timed = functools.partial(timed_into, times := {})
    site = timed("load_site", lambda: load_site(path))
    travel_s = timed("Site.travel_s", lambda: site.travel_s)
    dispatcher = timed("Dispatcher()", lambda: Dispatcher(site, "rbi"))
    waiting = np.isin(np.arange(len(site.places)), site.offices[::3]).astype(int)
    now = Situation(0.0, site.charger, travel_s[site.charger], waiting, 0.0 * waiting, 0, 100.0)
    timed("Dispatcher.choose", lambda: dispatcher.choose(now), 100)
    job = timed("WholeJob()", lambda: WholeJob(site, dispatcher))
    job.run_until(60)
    timed("WholeJob, a simulated minute", lambda: job.run_until(job.postman.time + 60), 10)
    for env in (
        ErrandEnv(site),
        NavigationEnv(),
        NavigationVectorEnv(robots),
        TileWorld(tiles, tiles),
    ):
        env.reset(seed=0)
        actions = iter([env.action_space.sample() for _ in range(1000)])
        timed(f"{type(env).__name__}.step", lambda e=env, a=actions: e.step(next(a)), 1000)
    return times


def panel_load(rig, seconds=20):
    """Return the share of a core that `monitor` takes, offscreen, once it has started."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with panel_beside("") as panel:
        rig.wait(seconds)
        before = cpu_s([panel])
        rig.wait(seconds)
        share = (cpu_s([panel]) - before) / seconds
        return f"{share:.0%} of a core" if panel.poll() is None else "failed"


def ros_paths(site):
    """Return the figures of a running graph, and the time of each way to control it."""
    from postman_robot.nodes.client import Robot

    times = {"first_move_s": first_move_s(site)} | real_time(site, 60)
    with tempfile.TemporaryDirectory() as folder, Rig(site=str(site), state_dir=folder) as rig:
        rig.until(lambda: rig.moving, "motion", 600)
        times["`monitor`"] = panel_load(rig)
        with Robot(timeout_s=60) as robot:
            robot.resume()
            timed_into(times, "a call of the Python client", robot.resume, 20)
        return times | {f"`{name.split()[0]}`": command(name, {}) for name in CONTROLS}


def prepare(folder, site, seconds):
    """Return what the commands need, for one size."""
    letters = write_letters(folder / "letters.csv", site, seconds)
    map_file = load_site(site).map.path
    return {"folder": folder, "site": site, "map": map_file, "letters": letters, "seconds": seconds}


def main(word=""):
    def row(*cells):
        print("|", " | ".join(map(str, cells)), "|", flush=True)

    site = load_site(None)
    emulator = Emulator(SimulatedBase(site.map, site.robot, site.start_pose(), 0))
    with (
        tempfile.TemporaryDirectory() as small,
        tempfile.TemporaryDirectory() as large,
        contextlib.closing(EmulatorServer(emulator)) as nomad,
    ):
        sizes = [
            prepare(Path(small), site.path, MONTH_S // 10) | {"nomad": nomad.address},
            prepare(Path(large), write_site(Path(large)), MONTH_S),
        ]
        row("What", "13 m, 3 offices, 3 days", "130 m, 500 offices, a month")
        row(*["---"] * 3)
        for template in (template for template in COMMANDS + FIXED if word in template):
            name = " ".join(part for part in template.split()[:2] if part[0].isalpha()) or template
            used = sizes[: 1 if template in FIXED else 2]
            row(f"`{name}`", *(command(template, inputs) for inputs in used))
        if word in "python":
            python_calls(sizes[0]["site"], 1, 1)  # loads the compiled code
            small_times = python_calls(sizes[0]["site"], robots=25, tiles=1)
            large_times = python_calls(sizes[1]["site"], robots=250, tiles=7)
            for name in small_times:
                row(f"Python: {name}", small_times[name], large_times[name])
        if word in "ros":
            with claim_domain():
                small_run, large_run = (ros_paths(inputs["site"]) for inputs in sizes)
            for name in small_run:
                row(f"ROS: {name}", small_run[name], large_run[name])


if __name__ == "__main__":
    keep_on_loopback()
    prepare_ros()
    main(*sys.argv[1:])
