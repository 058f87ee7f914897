import math

import numpy as np
import pytest

from postman_robot.cli.main import main
from postman_robot.learning.policy_file import PolicyError
from postman_robot.navigation.pilots import load_pilot
from postman_robot.navigation.skill import Status
from postman_robot.navigation.thesis_pilot import save_pilot
from postman_robot.simulation.driver import SimulatedDriver
from postman_robot.site import config_path, load_site

SITE = load_site(None)
OFFICE2, CHARGER = (SITE.places[SITE.index(name)].position for name in ("office2", "charger"))


def test_a_trained_file_drives_the_robot_through_two_doors(tmp_path, capsys):
    main(["train", "thesis-skill", "--rounds", "10", "--out", str(tmp_path / "skill.npz")])
    assert "charger" in capsys.readouterr().out
    pilot = load_pilot(tmp_path / "skill.npz", SITE.robot)
    driver = SimulatedDriver(SITE.map, SITE.robot, (*OFFICE2, math.pi), 1, pilot)
    driver.go(CHARGER)
    while (step := driver.tick()).status is Status.RUNNING:
        pass
    assert step.status is Status.ARRIVED
    assert math.dist(driver.base.true_pose[:2], CHARGER) < 0.3
    assert driver.base.contacts == 0


def test_a_skill_that_only_goes_straight_turns_away_from_walls(tmp_path):
    weights = np.zeros((2, 3, 57))
    weights[0, 0, -1] = weights[1, 1, -1] = 1.0  # the first goal's networks would circle
    save_pilot(tmp_path / "straight.npz", np.array([OFFICE2, CHARGER]), weights, seed=0)
    pilot = load_pilot(tmp_path / "straight.npz", SITE.robot)
    driver = SimulatedDriver(SITE.map, SITE.robot, (*OFFICE2, math.pi), 1, pilot)
    driver.go(CHARGER)
    xs = []
    for _ in range(600):
        driver.tick()
        xs.append(driver.base.true_pose[0])
    at_wall = next(i for i, x in enumerate(xs) if x < 4.6)
    assert max(xs[at_wall:]) > 5.0
    assert driver.base.contacts == 0


@pytest.mark.parametrize(
    "weights", [np.zeros((1, 3, 56)), np.zeros((2, 3, 57)), np.full((1, 3, 57), np.inf)]
)
def test_other_networks_are_refused(tmp_path, weights):
    save_pilot(tmp_path / "odd.npz", np.zeros((1, 2)), weights, seed=0)
    with pytest.raises(PolicyError, match=r"odd\.npz: these are not the thesis's networks"):
        load_pilot(tmp_path / "odd.npz", SITE.robot)


def test_training_needs_a_map(tmp_path):
    site = config_path("sites", "thesis-test-bed-poisson.yaml")
    with pytest.raises(SystemExit, match="needs a 'map'"):
        main(["train", "thesis-skill", "--site", str(site), "--out", str(tmp_path / "skill.npz")])
