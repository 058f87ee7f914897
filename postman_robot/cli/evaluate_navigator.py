"""postman-robot evaluate navigator: drive routes through a map, and score them."""

import argparse
import json
from pathlib import Path

from postman_robot.cli.arguments import seed, whole_number

PICTURES = (".png", ".svg", ".pdf", ".jpg")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add("--map", type=Path, required=True, help="the map_server map that the robot is given")
    add("--world", type=Path, help="the map that it really drives in (default: the same)")
    add("--robot", help="a robot profile, or a shipped one's name (default: nomad200)")
    add("--policy", default="shipped", help="a policy file, shipped (the default) or follower")
    add(
        "--routes",
        type=Path,
        help="CSV: route,start_x,start_y,start_yaw,goal_x,goal_y[,shortest_m]",
    )
    add(
        "--count",
        type=whole_number(1, 10_000),
        default=50,
        help="how many routes to draw without --routes (50)",
    )
    add("--seed", type=seed, default=0, help="of the noise, the drift and drawn routes (0)")
    add("--trace", type=Path, help="write the true poses here, as CSV")
    add("--picture", type=Path, help="draw the routes and failures here (default: beside --trace)")


def run(args: argparse.Namespace) -> None:
    """Print each failure, then the scores as one line of JSON."""
    import numpy as np
    from tqdm import tqdm

    from postman_robot.learning.atomic import atomic_write
    from postman_robot.navigation.pilots import load_pilot
    from postman_robot.simulation.trial_routes import random_routes, read_routes
    from postman_robot.simulation.trials import run_trial, summarise
    from postman_robot.site import InputError, load_map, load_robot

    robot, map_ = load_robot(args.robot), load_map(args.map)
    world = load_map(args.world) if args.world else map_
    picture = args.picture
    if not picture and args.trace and args.trace.suffix.lower() == ".csv":
        picture = args.trace.with_suffix(".routes.png")
    if picture and picture.suffix.lower() not in PICTURES:
        raise InputError(picture, f"a picture's name must end in one of {', '.join(PICTURES)}")
    if args.trace and args.routes and args.trace.resolve() == args.routes.resolve():
        raise InputError(args.trace, "the trace would overwrite the routes")
    pilot = load_pilot(args.policy, robot)
    routes = (
        read_routes(args.routes, world, robot)
        if args.routes
        else random_routes(world, robot, args.count, args.seed)
    )
    trials = [
        run_trial(map_, world, robot, pilot, route, args.seed)
        for route in tqdm(routes, unit="route", disable=None)
    ]
    if args.trace:
        with atomic_write(args.trace, "w") as file:
            file.write("route,time_s,x,y,yaw,bumped\n")
            for trial in trials:
                np.savetxt(file, trial.track, f"{trial.route.number},%.3f,%.4f,%.4f,%.4f,%d")
    if picture:
        from postman_robot.navigation.pictures import draw_trials

        draw_trials(picture, map_, world, trials)
    for trial in trials:
        if trial.failure:
            print(f"route {trial.route.number}: {trial.failure}")
    print(json.dumps(summarise(trials, robot)))
