import os

import pytest

from postman_robot.nodes.interfaces import prepare_ros
from postman_robot.nodes.loopback import claim_domain, keep_on_loopback


@pytest.fixture(scope="session")
def ros(tmp_path_factory):
    """Make ROS importable, on loopback, in a domain that is not the user's own."""
    os.environ["ROS_DOMAIN_ID"] = str(60 + os.getpid() % 40)
    os.environ["ROS_LOG_DIR"] = str(tmp_path_factory.mktemp("ros-log"))
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    keep_on_loopback()
    prepare_ros()
    with claim_domain():
        yield


@pytest.fixture(autouse=True, scope="session")
def no_screen():
    """Keep windows from opening on the desktop of whoever runs the tests."""
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(name, None)
