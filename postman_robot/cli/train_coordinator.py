"""postman-robot train coordinator"""

import argparse
from pathlib import Path
from typing import cast

from postman_robot.cli.arguments import seed
from postman_robot.coordination.methods import LEARNED_METHODS

_SHARED_WEIGHED_SITES, _SHARED_WEIGHED_ROUNDS = 40, 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--site", help="the site to learn (default: the thesis's building)")
    where.add_argument(
        "--shared", action="store_true", help="learn a policy for any site, on invented sites"
    )
    parser.add_argument("--method", choices=LEARNED_METHODS, default="rbi")
    parser.add_argument("--seed", type=seed, default=1)
    parser.add_argument("--out", type=Path, required=True, help="the policy file to write")


def run(args: argparse.Namespace) -> None:
    """Train a policy and save it."""
    import numpy as np
    from threadpoolctl import threadpool_limits

    from postman_robot.coordination.networks import NetworkPolicy
    from postman_robot.coordination.policies import (
        LearnedPolicy,
        read_policy,
        shipped_path,
        write_policy,
    )
    from postman_robot.coordination.problem import problem_of
    from postman_robot.coordination.training import train_shared, tune
    from postman_robot.coordination.weighed import train_weighed
    from postman_robot.simulation.random_sites import random_problem
    from postman_robot.site import load_site

    policy: LearnedPolicy
    site = None
    # Threads only slow products this small, and one thread gives one result for a seed.
    with threadpool_limits(1):
        if args.shared and args.method == "weighed":
            rng = np.random.default_rng(args.seed)
            problems = [random_problem(rng) for _ in range(_SHARED_WEIGHED_SITES)]
            policy = train_weighed(problems, args.seed, _SHARED_WEIGHED_ROUNDS)
        elif args.shared:
            policy = train_shared(args.method, args.seed)
        elif args.method == "weighed":
            policy = train_weighed([problem_of(load_site(args.site))], args.seed)
        else:
            site = load_site(args.site)
            shared = cast(NetworkPolicy, read_policy(shipped_path(args.method), site, args.method))
            policy, cost, shared_cost = tune(shared, problem_of(site), args.seed)
            print(f"Cost on simulated mail: {cost:.3f}; the shipped policy's is {shared_cost:.3f}")
    write_policy(args.out, policy, site, {"seed": args.seed})
    print(f"Wrote {args.out}")
