"""The client, the commands that use it, and what viewers get from the running graph."""

import json
import math

import numpy as np
import pytest
import yaml
from live_robot import ACCENTED, FORMULA, MARKUP, NAMESPACE, live_robot, until

from postman_robot.cli.main import main
from postman_robot.monitor import tables
from postman_robot.monitor.run_log import read_run
from postman_robot.site import config_path, load_site


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("client")


@pytest.fixture(scope="module")
def robot(ros, folder):
    with live_robot(folder, "--record", folder / "run.jsonl") as (robot, _):
        yield robot


def command(capsys, *words):
    main([*words, "--namespace", NAMESPACE, "--timeout", "60"])
    return capsys.readouterr().out


def test_each_command_reaches_the_robot(robot, capsys):
    assert command(capsys, "pause") == "paused\n"
    until(lambda: robot.status()["hold"] == "paused")
    assert command(capsys, "status").startswith("Paused\nLetters: ")
    assert command(capsys, "add-letter", "BÜRO  2.14") == f"a letter waits at {ACCENTED}\n"
    until(lambda: robot.status()["waiting_by_office"][ACCENTED])
    assert command(capsys, "send-to", MARKUP) == f"going to {MARKUP}\n"
    until(lambda: math.dist(robot.status()["position"], (3.6, 1.0)) < 0.4)
    command(capsys, "emergency-stop")
    until(lambda: robot.status()["hold"] == "emergency stop")
    command(capsys, "release")
    command(capsys, "resume")
    until(lambda: not robot.status()["hold"])
    assert json.loads(command(capsys, "status", "--json"))["paused"] is False
    with pytest.raises(SystemExit, match="no handover is waiting"):
        command(capsys, "confirm")


def test_a_wrong_name_or_namespace_is_explained(robot):
    from postman_robot.nodes.client import Robot

    with pytest.raises(ValueError, match="did you mean 'mailbox'"):
        robot.send_to("mailbx")
    with pytest.raises(ValueError, match="unknown office 'charger'"):
        robot.add_letter("charger")
    with pytest.raises(SystemExit, match="not a valid ROS namespace"):
        main(["pause", "--namespace", "2 b"])
    with (
        Robot(timeout_s=0.1) as lost,
        pytest.raises(TimeoutError, match="offers pause in namespace /,"),
    ):
        lost.pause()


def test_with_two_robots_in_one_namespace_only_stopping_is_allowed(robot):
    from std_msgs.msg import String

    from postman_robot.nodes.inbox import LATCHED

    twin = robot.node.create_publisher(String, "guard/hold", LATCHED)
    until(lambda: robot.node.count_publishers("guard/hold") == 2)
    assert robot.pause() == "paused"
    with pytest.raises(ValueError, match="several robots"):
        robot.resume()
    robot.node.destroy_publisher(twin)
    until(lambda: robot.node.count_publishers("guard/hold") == 1)
    assert robot.resume() == "resumed"


def test_viewers_get_the_map_the_places_and_a_tree_of_diagnostics(robot, folder):
    from diagnostic_msgs.msg import DiagnosticArray
    from nav_msgs.msg import OccupancyGrid
    from visualization_msgs.msg import MarkerArray

    from postman_robot.nodes.inbox import LATCHED, Inbox

    grid = until(Inbox(robot.node, OccupancyGrid, "map", LATCHED).newest)
    cells = np.reshape(grid.data, (grid.info.height, grid.info.width))
    assert np.array_equal(cells, load_site(folder / "site.yaml").map.occupancy)
    markers = until(Inbox(robot.node, MarkerArray, "markers", LATCHED).newest).markers
    at = {m.text.split("\n")[0]: (m.pose.position.x, m.pose.position.y) for m in markers}
    assert at[FORMULA] == (2.4, 2.0)
    trees = Inbox(robot.node, DiagnosticArray, "/diagnostics_agg")
    wanted = {"/Robot", "/Robot/floor2", "/Robot/floor2/pat", "/Robot/floor2/pat/guard"}
    until(lambda: (tree := trees.newest()) and wanted <= {s.name for s in tree.status})


def test_every_topic_of_the_rviz_layout_is_published_as_it_expects(robot):
    layout = yaml.safe_load(config_path("postman.rviz").read_text())["Visualization Manager"]
    topics = [d[key] for d in layout["Displays"] for key in d if key.endswith("Topic")]
    assert len(topics) == 5
    for topic in topics:
        name = f"/{NAMESPACE}/{topic['Value']}"
        (publisher,) = until(lambda name=name: robot.node.get_publishers_info_by_topic(name))
        durability = topic["Durability Policy"].upper().replace(" ", "_")
        assert publisher.qos_profile.durability.name == durability


def test_the_log_of_the_running_graph_agrees_with_its_status(robot, folder):
    until(lambda: robot.status()["letters_delivered"])
    robot.pause()
    status = until(lambda: (status := robot.status())["hold"] and status)
    summary = tables.summary(read_run(folder / "run.jsonl"))
    for key in ("letters_delivered", "letters_carried", "errands"):
        assert summary[key] == status[key]
    assert summary["contacts"] == 0
