"""What the user describes: the site file, its map and the robot profile."""

from postman_robot.site.errors import InputError
from postman_robot.site.model import Place, Site
from postman_robot.site.occupancy import OccupancyMap, load_map
from postman_robot.site.robot import RobotProfile, SensorRing, load_robot
from postman_robot.site.shipped import config_path
from postman_robot.site.site_file import load_site

__all__ = [
    "InputError",
    "OccupancyMap",
    "Place",
    "RobotProfile",
    "SensorRing",
    "Site",
    "config_path",
    "load_map",
    "load_robot",
    "load_site",
]
