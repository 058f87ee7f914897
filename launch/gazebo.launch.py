"""The whole stack in Gazebo; gui:=true opens its window. `--show-args` lists the arguments."""

from postman_robot.nodes.launching import describe


def generate_launch_description():
    return describe(base="gazebo")
