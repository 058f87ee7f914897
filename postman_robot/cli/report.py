"""postman-robot report"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "a log that --record wrote; give several to compare them"
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help=about)
    parser.add_argument("--out", type=Path, help="the page (default: the first RUN, as .html)")
    parser.add_argument("--csv", type=Path, metavar="FOLDER", help="also write the tables here")
    parser.add_argument("--animation", type=Path, metavar="GIF", help="also write an animation")


def run(args: argparse.Namespace) -> None:
    from postman_robot.monitor.animation import write_animation
    from postman_robot.monitor.csv_files import write_csv_files
    from postman_robot.monitor.report import write_report
    from postman_robot.monitor.run_log import read_run
    from postman_robot.site import InputError

    runs = [read_run(path) for path in args.runs]
    if len({run.name for run in runs}) < len(runs):
        for path, run in zip(args.runs, runs, strict=True):
            run.name = str(path)
    several = "-compared" if len(runs) > 1 else ""
    page = args.out or args.runs[0].with_name(f"{args.runs[0].stem}{several}.html")
    for path, suffixes in ((page, (".html", ".htm")), (args.animation, (".gif",))):
        if path and path.resolve() in [log.resolve() for log in args.runs]:
            raise InputError(path, "this would replace the run log; give another name")
        if path and path.suffix.lower() not in suffixes:
            raise InputError(path, f"the name must end in {suffixes[0]}")
    for path, write in (
        (page, write_report),
        (args.csv, write_csv_files),
        (args.animation, write_animation),
    ):
        if path:
            write(path, runs)
            print(f"Wrote {path}")
