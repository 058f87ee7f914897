"""postman-robot monitor"""

import argparse
import signal
import sys

from postman_robot.cli.control import add_robot_arguments, robot_of
from postman_robot.monitor.screen import why_no_panel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_robot_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if cause := why_no_panel():
        sys.exit(f"postman-robot: {cause}")
    with robot_of(args) as robot:
        from python_qt_binding.QtWidgets import QApplication

        from postman_robot.monitor.panel import Panel

        application = QApplication(["postman-robot"])
        panel = Panel(robot)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *signalled: application.quit())
        panel.resize(1200, 760)
        panel.show()
        application.exec()
        panel.stop()
