"""postman-robot site check"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from postman_robot.cli.text_table import print_table

if TYPE_CHECKING:
    from postman_robot.monitor.site_review import Review
    from postman_robot.site import Site

MOST_COLUMNS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("site", nargs="?", default="site.yaml", help="default: site.yaml")
    parser.add_argument("--robot", help="a profile's file or shipped name, instead of the site's")
    about = "default: SITE-places.png, in the current folder"
    parser.add_argument("--picture", type=Path, metavar="PNG", help=about)


def run(args: argparse.Namespace) -> None:
    from postman_robot.monitor.site_picture import picture_path, write_site_picture
    from postman_robot.monitor.site_review import review_site
    from postman_robot.site import load_site

    site = load_site(args.site, args.robot, check_places=False)
    review = review_site(site)
    if review.usable:
        print_table("", _travel_rows(site, review))
    if site.map:
        picture = args.picture or picture_path(Path(site.path.name))
        write_site_picture(picture, site, review.routes, review.faults, review.doors)
        print(f"Wrote {picture}")
    for name, cause in review.faults.items():
        print(f"FAULT {name}: {cause}")
    if review.faults:
        sys.stdout.flush()
        sys.exit(f"postman-robot: {site.path}: faults at {len(review.faults)} of its places")
    print(f"No faults: the robot can serve all {len(site.places)} places.")


def _travel_rows(site: "Site", review: "Review") -> list[list[str]]:
    columns = review.usable
    if len(columns) > MOST_COLUMNS:
        columns = [i for i in (site.mailbox, site.charger) if i in columns]
    rows = [["Travel (s)", *(site.names[i] for i in columns), "battery needed"]]
    for i in review.usable:
        times = ["-" if i == j else f"{site.travel_s[i, j]:.0f}" for j in columns]
        needed = "-" if i == site.charger else f"{review.needed_percent[i]:.0f}%"
        rows.append([site.names[i], *times, needed])
    return rows
