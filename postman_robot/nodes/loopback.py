"""Keeping a graph on this machine. This module imports no ROS."""

import itertools
import os
import socket
import sys

from postman_robot.nodes.dds_profiles import use_profile


def keep_on_loopback() -> None:
    """Make the ROS nodes started from now on neither send nor listen beyond 127.0.0.1.

    ROS's own LOCALHOST range sends only to loopback, but Fast DDS then still listens everywhere and
    ignores an allow-list, so it gets a profile instead.
    """
    fast_dds = "fastrtps" in os.environ.get("RMW_IMPLEMENTATION", "rmw_fastrtps_cpp")
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS_LOCALHOST_ONLY"):
        os.environ.pop(name, None)
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT" if fast_dds else "LOCALHOST"
    use_profile("loopback.xml")
    os.environ["GZ_IP"] = "127.0.0.1"


def claim_domain() -> socket.socket:
    """Take the ROS domain, or the next free one if another demo has it, until the result closes."""
    wanted = int(os.environ.get("ROS_DOMAIN_ID") or 0)
    claim = socket.socket(socket.AF_UNIX)
    for domain in itertools.chain([wanted], range(100, 0, -1)):
        try:
            claim.bind(f"\0postman_robot/domain/{domain}")
        except OSError:
            continue
        if domain != wanted:
            print(f"Another demo is running; this one has ROS_DOMAIN_ID={domain}", file=sys.stderr)
        os.environ["ROS_DOMAIN_ID"] = str(domain)
        return claim
    raise OSError("every ROS domain is taken by a demo")
