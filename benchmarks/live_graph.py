"""The multi-process graph's start-up, load, memory and latency.

python benchmarks/live_graph.py          five starts, and a minute in real time
python benchmarks/live_graph.py HOURS    that many simulated hours at full speed, watching memory
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from graph_rig import Rig

from postman_robot.nodes.interfaces import prepare_ros
from postman_robot.nodes.loopback import claim_domain, keep_on_loopback
from postman_robot.nodes.state import Checkpoint


def memory_mb(rig, kind="Pss"):
    """Return each node's memory: `Pss` shares out common pages, and `Rss` does not."""
    sizes = {}
    for name, process in rig.processes.running.items():
        lines = Path(f"/proc/{process.pid}/smaps_rollup").read_text().splitlines()
        sizes[name] = next(int(line.split()[1]) for line in lines if line.startswith(kind)) / 1024
    return sizes


def cpu_s(processes):
    """Return the processor time that these processes have used."""
    stats = [Path(f"/proc/{p.pid}/stat").read_text().split() for p in processes]
    return sum(int(stat[13]) + int(stat[14]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def stolen_s():
    """Return the processor time that a virtual machine's host has withheld."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def first_move_s(site=""):
    """Time `postman-robot run` from its start until the simulated robot's true pose changes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "postman_robot", "run", f"--site={site}"]
        truth, poses, started = Path(folder, "simulator.npy"), set(), time.monotonic()
        with subprocess.Popen([*command, "--state-dir", folder], stdout=subprocess.DEVNULL) as run:
            try:
                while len(poses) < 2 and run.poll() is None:
                    time.sleep(0.05)
                    if truth.exists() and (saved := Checkpoint(truth, 5).read()):
                        poses.add(tuple(saved[2:]))
                return round(time.monotonic() - started, 1) if run.poll() is None else None
            finally:
                run.terminate()


def real_time(site="", seconds=60):
    """Measure a graph in real time. Latency is from the tick that starts fusion to cmd_vel."""
    from rosgraph_msgs.msg import Clock
    from std_msgs.msg import Header

    from postman_robot.nodes.inbox import either_qos

    ticks, answers = {}, {}

    def note(sent, stamp, info):
        sent[stamp.sec, stamp.nanosec] = info["source_timestamp"]

    with tempfile.TemporaryDirectory() as folder, Rig(site=str(site), state_dir=folder) as rig:
        rig.until(lambda: rig.moving, "motion", 600)
        listen, queue = rig.node.create_subscription, either_qos(20 * seconds)
        listen(Clock, "/clock", lambda m, info: note(ticks, m.clock, info), queue)
        listen(Header, "control_cycle", lambda m, info: note(answers, m.stamp, info), queue)
        rig.until(lambda: ticks and answers, "cycle")
        ticks.clear()
        nodes = rig.processes.running.values()
        before, stolen = cpu_s(nodes), stolen_s()
        time.sleep(seconds)  # the messages queue up, so the probe takes no processor from the graph
        figures = {
            "percent_of_a_core": round(100 * (cpu_s(nodes) - before) / seconds, 1),
            "percent_stolen_by_the_host": round(100 * (stolen_s() - stolen) / seconds, 1),
            "memory_mb": round(sum(memory_mb(rig).values())),
        }
        rig.until(lambda: min(len(ticks), len(answers)) > 10 * seconds + 10, "queued cycles")
    # A tick that was never answered counts as a whole period late.
    timed = sorted(ticks)[: 10 * seconds]
    latency_ms = [(answers[t] - ticks[t]) / 1e6 if t in answers else 100 for t in timed]
    return figures | {"latency_ms_p50_p99": np.percentile(latency_ms, [50, 99]).round(1).tolist()}


def soak(hours):
    """Print, each simulated hour, how much each process has grown since the first."""
    with tempfile.TemporaryDirectory() as folder, Rig(speed=0.0, state_dir=folder) as rig:
        rig.node.destroy_subscription(rig.command_subscription)
        first = {}
        for hour in range(1, hours + 1):
            while rig.status.get("time", 0) < 3600 * hour:
                rig.wait(1)
            sizes = memory_mb(rig, "Rss")
            first = first or sizes
            figures = {
                "hour": hour,
                "restarts": rig.processes.restarts,
                "contacts": rig.contacts,
                "delivered": rig.delivered,
                "min_battery_percent": rig.status["min_battery_percent"],
                "growth_percent": {n: round(100 * (sizes[n] / first[n] - 1), 1) for n in sizes},
            }
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    keep_on_loopback()
    prepare_ros()
    with claim_domain():
        if sys.argv[1:]:
            soak(int(sys.argv[1]))
        else:
            print(json.dumps({"first_move_s": [first_move_s() for _ in range(5)]} | real_time()))
