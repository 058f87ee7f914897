"""Train and score coordinators through the command line, with an outside scorer.

    python benchmarks/coordination.py SCORER SITE... [--methods rbi hq] [--seeds 1 2 3] [--shipped]

SCORER is errands.py, which makes the mail log of seed 1 and costs the errands chosen.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SECONDS = 2_000_000


def python(*words):
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def train(site, method, seed, out):
    """Returns what it took."""
    words = f"-m postman_robot train coordinator --method {method} --seed {seed}".split()
    start = time.perf_counter()
    command = [sys.executable, *words, "--site", site, "--out", out]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("training failed")
    wall_s, cpu_s = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{wall_s:.0f} s, {cpu_s:.0f} CPU s, {usage.ru_maxrss / 1024:.0f} MB"


def score(scorer, site, letters, *policy):
    trace = letters.with_name("errands.csv")
    files = "--site", site, "--letters", letters, "--trace", trace
    python("-m", "postman_robot", "evaluate", "coordinator", *files, "--seconds", SECONDS, *policy)
    result = json.loads(python(scorer, "score", site, SECONDS, letters, trace))
    return f"cost {result['cost']}, flat {result['flat_battery']}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scorer")
    parser.add_argument("sites", nargs="+", type=Path)
    parser.add_argument("--methods", nargs="+", default=["rbi"])
    parser.add_argument("--seeds", nargs="*", default=[1, 2, 3])
    parser.add_argument("--shipped", action="store_true", help="also score the shipped policies")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        letters, policy = Path(folder, "letters.csv"), Path(folder, "policy.npz")
        for site in args.sites:
            letters.write_text(python(args.scorer, "letters", site, SECONDS, 1))
            for method in args.methods:
                if args.shipped:
                    cost = score(args.scorer, site, letters, "--policy=shipped", "--method", method)
                    print(f"{site.stem} {method} shipped: {cost}", flush=True)
                for seed in args.seeds:
                    took = train(site, method, seed, policy)
                    cost = score(args.scorer, site, letters, "--policy", policy)
                    print(f"{site.stem} {method} seed {seed}: {cost}; {took}", flush=True)


if __name__ == "__main__":
    main()
