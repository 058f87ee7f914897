import os

import pytest

from postman_robot.nodes.dds_profiles import quicken_discovery


@pytest.fixture
def environment(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {})
    return os.environ


def test_discovery_is_quickened_for_a_user_with_no_profile(environment):
    quicken_discovery()
    assert os.path.isfile(environment["FASTDDS_DEFAULT_PROFILES_FILE"])


@pytest.mark.parametrize("brand", ["FASTDDS", "FASTRTPS"])
def test_a_users_profile_is_left_alone(environment, tmp_path, brand):
    environment.clear()
    environment[f"{brand}_DEFAULT_PROFILES_FILE"] = "mine.xml"
    quicken_discovery()
    assert environment == {f"{brand}_DEFAULT_PROFILES_FILE": "mine.xml"}
    environment.clear()
    (tmp_path / f"DEFAULT_{brand}_PROFILES.xml").touch()
    quicken_discovery()
    assert environment == {}
