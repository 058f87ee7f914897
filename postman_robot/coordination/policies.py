"""Reading and writing coordinator policies."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from postman_robot.coordination.heuristic import HandCodedPolicy
from postman_robot.coordination.methods import LEARNED_METHODS
from postman_robot.coordination.networks import NetworkPolicy
from postman_robot.coordination.weighed import WeighedPolicy
from postman_robot.learning.policy_file import PolicyError, load_policy, save_policy
from postman_robot.site import Site, config_path

KIND = "coordinator"

LearnedPolicy = NetworkPolicy | WeighedPolicy
Policy = LearnedPolicy | HandCodedPolicy


def shipped_path(method: str) -> Path:
    """The shared policy that serves a site with none of its own."""
    return config_path("policies", f"{method}.npz")


def write_policy(
    path: str | Path, policy: LearnedPolicy, site: Site | None, notes: Mapping[str, Any]
) -> None:
    """Save a policy that is for `site` alone, or for any site."""
    metadata = {**notes, "method": policy.method, "places": site.names if site else None}
    save_policy(path, KIND, policy.arrays(), metadata)


def read_policy(path: str | Path, site: Site, method: str | None = None) -> LearnedPolicy:
    """Load a policy, which must fit the site and be for `method` if that is given."""
    file = load_policy(path, KIND)
    found, places = str(file.metadata.get("method")), file.metadata.get("places")
    if found not in ((method,) if method else LEARNED_METHODS):
        raise PolicyError(path, f"this policy is for {found}, not {method or 'a known method'}")
    if places is not None and places != site.names:
        cause = f"this policy was trained for other places than those of {site.path}"
        raise PolicyError(path, f"{cause}; train it again, or use the shipped one")
    try:
        policy: LearnedPolicy = (
            WeighedPolicy.from_arrays(file.arrays)
            if found == "weighed"
            else NetworkPolicy.from_arrays(found, file.arrays, len(site.places))
        )
    except (KeyError, TypeError, ValueError):
        raise PolicyError(path, f"the arrays are not those of a {found} policy") from None
    if not all(np.isfinite(array).all() for array in policy.arrays().values()):
        raise PolicyError(path, "the policy holds infinite numbers; train it again")
    return policy


def policy_for(site: Site, method: str, path: str | Path | None = None) -> Policy:
    """The policy at `path`, or else the site's own, or else the shipped one."""
    if method == "heuristic":
        if path:
            raise PolicyError(path, "the heuristic takes no policy")
        return HandCodedPolicy()
    path = path or site.policies.get(method) or _of_shipped_site(site, method)
    return read_policy(path or shipped_path(method), site, method)


def _of_shipped_site(site: Site, method: str) -> Path | None:
    """A shipped site does not name its own policy, so that a copy of it can be edited freely."""
    path = config_path("policies", f"{site.path.stem}-{method}.npz")
    if site.path.resolve() != config_path("sites", site.path.name).resolve() or not path.exists():
        return None
    return path if load_policy(path, KIND).metadata["places"] == site.names else None
