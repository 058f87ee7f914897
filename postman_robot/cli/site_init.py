"""postman-robot site init"""

import argparse
import os
import shlex
from pathlib import Path

from postman_robot.cli.arguments import whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", type=Path, metavar="MAP", help="the YAML file of a ROS map")
    parser.add_argument("--out", type=Path, default=Path("site.yaml"), help="default: site.yaml")
    parser.add_argument("--robot", default="nomad200", help="a profile's file or shipped name")
    parser.add_argument("--offices", type=whole_number(1, 1000), default=3, help="default: 3")
    about = "where the charger is; by default in the middle of the largest floor"
    parser.add_argument("--near", type=float, nargs=2, metavar=("X", "Y"), help=about)


def run(args: argparse.Namespace) -> None:
    from postman_robot.learning.atomic import atomic_write
    from postman_robot.monitor.site_picture import picture_path, write_site_picture
    from postman_robot.monitor.starter_site import site_text, spread_places
    from postman_robot.site import InputError, load_map, load_robot, load_site

    if args.map.suffix.lower() in (".pgm", ".png", ".bmp", ".jpg", ".jpeg"):
        raise InputError(args.map, "give the map's YAML file, which holds this image's scale")
    if args.out.exists():
        raise InputError(args.out, "this file exists; give another name with --out, or delete it")
    near = args.near and tuple(args.near)
    points = spread_places(load_map(args.map), load_robot(args.robot), args.offices + 2, near)

    def relative(path: str | Path) -> str:
        return os.path.relpath(Path(path).resolve(), args.out.resolve().parent)

    robot = relative(args.robot) if Path(args.robot).is_file() else args.robot
    with atomic_write(args.out, "w") as file:
        file.write(site_text(relative(args.map), robot, points))
    write_site_picture(picture := picture_path(args.out), load_site(args.out))
    print(f"Wrote {args.out}, which runs as it is, and {picture}, to read positions from.")
    print(
        f"Rename and move the places, then: postman-robot site check {shlex.quote(str(args.out))}"
    )
