import numpy as np
from navigation_scenes import NOMAD, TURTLEBOT

from postman_robot.sensing.tables import beam_table


def test_each_nomad_cone_is_one_sector_and_the_ir_covers_the_sonar():
    beams = beam_table(NOMAD)
    assert beams["sector"].tolist() == 2 * list(range(16))
    assert set(beams["sectors"]) == {1}
    assert beams["covered"].tolist() == [1] * 16 + [0] * 16


def test_a_lidar_spreads_over_all_sectors():
    assert set(np.bincount(beam_table(TURTLEBOT)["sector"])) <= {11, 12}
