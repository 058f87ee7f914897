"""The whole stack on the built-in simulator. `--show-args` lists the arguments."""

from postman_robot.nodes.launching import describe


def generate_launch_description():
    return describe(base="sim")
