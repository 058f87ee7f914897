from dataclasses import replace

import numpy as np
import pytest
from errand_sites import BUNDLES, POISSON, site_with

from postman_robot.coordination.ground import mean_cost
from postman_robot.coordination.policies import KIND, policy_for, read_policy, write_policy
from postman_robot.coordination.problem import problem_of
from postman_robot.learning.policy_file import PolicyError, save_policy
from postman_robot.site import load_site

SITE = site_with()


@pytest.mark.parametrize(("method", "most"), [("rbi", 1.03), ("hq", 1.08), ("weighed", 1.15)])
@pytest.mark.parametrize(("flows", "optimum"), [(POISSON, 21.34), (BUNDLES, 14.21)])
def test_the_shipped_policies_are_near_the_optimum(method, most, flows, optimum):
    site = site_with(flows)
    assert mean_cost(problem_of(site), policy_for(site, method).rank, 32, 3e4, 1) < most * optimum


def test_a_sites_own_policy_is_used_and_fits_only_that_site(tmp_path):
    path = tmp_path / "own.npz"
    write_policy(path, policy_for(SITE, "rbi").widened(5), SITE, {})
    assert (
        policy_for(site_with(policies={"rbi": path}), "rbi").width
        == 25 + policy_for(SITE, "rbi").width
    )
    with pytest.raises(PolicyError, match="other places"):
        read_policy(path, site_with(POISSON[:2], np.ones((4, 4))))
    with pytest.raises(PolicyError, match="for rbi, not hq"):
        policy_for(SITE, "hq", path)
    with pytest.raises(PolicyError, match="takes no policy"):
        policy_for(SITE, "heuristic", path)


def test_the_default_site_has_its_own_policy_but_a_copy_of_it_gets_the_shared_one(tmp_path):
    site = load_site()
    copy = replace(site, path=tmp_path / site.path.name)
    assert policy_for(site, "rbi").width > policy_for(copy, "rbi").width


@pytest.mark.parametrize("method", ["rbi", "hq", "weighed"])
@pytest.mark.parametrize("spoil", [lambda array: array[1:], lambda array: array + np.inf])
def test_spoilt_arrays_are_refused(tmp_path, method, spoil):
    arrays = {name: spoil(array) for name, array in policy_for(SITE, method).arrays().items()}
    save_policy(tmp_path / "bad.npz", KIND, arrays, {"method": method})
    with pytest.raises(PolicyError, match=r"bad\.npz"):
        read_policy(tmp_path / "bad.npz", SITE)
