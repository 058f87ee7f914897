"""The multi-process graph's start-up, load, memory and latency.

python benchmarks/live_graph.py          a minute in real time
python benchmarks/live_graph.py HOURS    that many simulated hours at full speed, watching memory
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from graph_rig import Rig

from postman_robot.nodes.interfaces import prepare_ros
from postman_robot.nodes.loopback import claim_domain, keep_on_loopback


def memory_mb(rig, kind="Pss"):
    """Return each node's memory: `Pss` shares out common pages, and `Rss` does not."""
    sizes = {}
    for name, process in rig.processes.running.items():
        lines = Path(f"/proc/{process.pid}/smaps_rollup").read_text().splitlines()
        sizes[name] = next(int(line.split()[1]) for line in lines if line.startswith(kind)) / 1024
    return sizes


def cpu_s(rig):
    """Return the processor time that all nodes have used."""
    stats = [
        Path(f"/proc/{p.pid}/stat").read_text().split() for p in rig.processes.running.values()
    ]
    return sum(int(stat[13]) + int(stat[14]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def real_time(site="", seconds=60):
    """Measure a graph in real time. Latency is from the tick that starts fusion to cmd_vel."""
    from rosgraph_msgs.msg import Clock
    from std_msgs.msg import Header

    ticks, answers, started = {}, {}, time.monotonic()

    def note(sent, stamp, info):
        sent[stamp.sec, stamp.nanosec] = info["source_timestamp"]

    with tempfile.TemporaryDirectory() as folder, Rig(site=str(site), state_dir=folder) as rig:
        rig.until(lambda: rig.hold == "" and rig.status.get("hold") == "", "start", 600)
        if site:  # it may be too quiet for an errand yet
            rig.call("send_to/mailbox")
        rig.until(lambda: rig.moving, "motion")
        first_move_s = time.monotonic() - started
        listen = rig.node.create_subscription
        listen(Clock, "/clock", lambda m, info: note(ticks, m.clock, info), 10)
        listen(Header, "control_cycle", lambda m, info: note(answers, m.stamp, info), 10)
        before = cpu_s(rig)
        rig.wait(seconds)
        latency_ms = [(answers[stamp] - ticks[stamp]) / 1e6 for stamp in ticks.keys() & answers]
        return {
            "first_move_s": round(first_move_s, 1),
            "percent_of_a_core": round(100 * (cpu_s(rig) - before) / seconds, 1),
            "memory_mb": round(sum(memory_mb(rig).values())),
            "latency_ms_p50_p99": np.percentile(latency_ms, [50, 99]).round(1).tolist(),
        }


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
        soak(int(sys.argv[1])) if sys.argv[1:] else print(json.dumps(real_time()))
