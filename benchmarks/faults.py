"""Inject seeded faults into the multi-process graph.

python benchmarks/faults.py [COUNT] [SEED] [BASE]    only the base `sim` has sensor and clock faults
"""

import contextlib
import json
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from graph_rig import Rig

from postman_robot.coordination.ledger import FILE_NAME, Ledger
from postman_robot.nodes.interfaces import prepare_ros
from postman_robot.nodes.loopback import claim_domain, keep_on_loopback
from postman_robot.simulation.faults import FAULTS
from postman_robot.simulation.letters import LetterStream

SIGNALS = {"kill": signal.SIGKILL, "freeze": signal.SIGSTOP}
SPEED, CALM_S = 5.0, 10.0


def draw_faults(rig, count, seed):
    """Return `count` faults: every kind once, in a random order, before any comes again."""
    nodes = rig.plans[0].parameters["peers"].split()
    kinds = [(how, node) for how in SIGNALS for node in nodes]
    kinds += [("sim", fault) for fault in FAULTS if rig.options.base == "sim"]
    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(len(kinds)) for _ in range(count // len(kinds) + 1)])
    return [kinds[i] for i in order[:count]]


def strike(rig, how, target):
    """Inject one fault mid-errand, and wait for the recovery. Return the seconds to the stop."""
    rig.until(lambda: rig.moving and rig.hold == "", "motion")
    if how == "sim":
        rig.call(f"sim/fault/{target}")
        return None
    victim, struck = rig.processes.running[target], time.monotonic()
    victim.send_signal(SIGNALS[how])
    rig.until(lambda: not rig.moving, f"stop after {how} {target}")
    stop_s = rig.commands[-1][0] - struck
    rig.until(lambda: rig.processes.running[target] is not victim, f"restart of {target}")
    rig.commands.clear()
    rig.until(lambda: rig.moving, f"motion after {how} {target}")
    return stop_s


def lost_and_doubled(rig):
    """Count the letters that the seeded mail has and the ledger lacks, and the other way round."""
    with contextlib.closing(Ledger(Path(rig.state_dir, FILE_NAME))) as ledger:
        entered = Counter((b.arrived_s, b.office, b.letters) for b in ledger.bundles())
    arrivals = LetterStream(rig.site, rig.options.seed).until(max(entered)[0] + 1e-9)
    drawn = Counter((a.time, rig.site.names[a.place], a.letters) for a in arrivals)
    return [sum(b[2] for b in extra.elements()) for extra in (drawn - entered, entered - drawn)]


def campaign(rig, faults, log=lambda line: None):
    """Run the faults, then let the job settle, and return the figures."""
    stops, lowest = {}, 100.0

    def calm(seconds):
        nonlocal lowest
        end = rig.status["time"] + seconds
        rig.until(lambda: rig.status["time"] > end, "passing time")
        lowest = min(lowest, rig.status["min_battery_percent"])

    rig.until(lambda: rig.moving and rig.status, "first motion", patience_s=600)
    for number, (how, target) in enumerate(faults, 1):
        if (stop_s := strike(rig, how, target)) is not None:
            stops.setdefault(target, []).append(stop_s)
        calm(CALM_S)
        log(f"{number} {how} {target}: stop {stop_s}, battery {lowest}, contacts {rig.contacts}")
    before = rig.delivered
    rig.until(lambda: rig.delivered > before, "delivery after the faults")
    counts = "letters_waiting", "letters_carried", "letters_delivered"
    rig.until(lambda: rig.ledger() == tuple(map(rig.status.get, counts)), "match with the ledger")
    waiting, carried, delivered = map(rig.status.get, counts)
    return {
        "faults": dict(Counter(how for how, _ in faults)),
        "contacts": rig.contacts,
        "min_battery_percent": lowest,
        "letters_arrived": waiting + carried + delivered,
        "letters_delivered": delivered,
        "letters_lost_and_doubled": lost_and_doubled(rig),
        "letters_in_posted_events": sum(e["letters"] for e in rig.events if e["kind"] == "posted"),
        "worst_stop_s": {node: round(max(times), 2) for node, times in stops.items()},
    }


if __name__ == "__main__":
    count, seed, base = [*sys.argv[1:], *["200", "1", "sim"][len(sys.argv) - 1 :]]
    keep_on_loopback()
    prepare_ros()
    with (
        claim_domain(),
        tempfile.TemporaryDirectory() as folder,
        Rig(base=base, speed=SPEED, seed=int(seed), state_dir=folder) as rig,
    ):
        faults = draw_faults(rig, int(count), int(seed))
        figures = campaign(rig, faults, lambda line: print(line, flush=True))
    print(json.dumps(figures))
