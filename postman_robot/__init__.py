"""A ROS 2 stack for a robot that collects letters, posts them and keeps itself charged."""

__version__ = "0.1.0"
