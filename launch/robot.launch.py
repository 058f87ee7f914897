"""The stack on a real robot: base:=external or base:=nomad. `--show-args` lists the arguments."""

from postman_robot.nodes.launching import describe


def generate_launch_description():
    return describe(base="external")
