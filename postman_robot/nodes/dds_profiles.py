"""Choosing one of the shipped Fast DDS profiles. This module imports no ROS."""

import os

from postman_robot.site import config_path

# Jazzy's Fast DDS 2 reads the first name, and later ones read the second.
_VARIABLES = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
_LOCAL_FILES = "DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml"


def use_profile(name: str) -> None:
    """Give a shipped profile to the ROS nodes started from now on."""
    os.environ[_VARIABLES[os.environ.get("ROS_DISTRO") != "jazzy"]] = str(config_path(name))


def quicken_discovery() -> None:
    """Use the profile for a quick start, unless the user has a profile."""
    if not any(map(os.environ.get, _VARIABLES)) and not any(map(os.path.exists, _LOCAL_FILES)):
        use_profile("quick_discovery.xml")
