"""One graph of separate processes on the built-in simulator, over real DDS."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
from faults import lost_and_doubled, strike
from graph_rig import Rig
from rooms import write_room

SUCCEEDED, CANCELED, ABORTED = 4, 5, 6


@pytest.fixture(scope="module")
def rig(ros, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    with Rig(site=str(write_room(folder)), speed=5.0, state_dir=str(folder / "state")) as rig:
        rig.until(lambda: rig.moving and rig.status, "first motion", patience_s=600)
        yield rig


@pytest.fixture
def paused(rig):
    rig.call("pause")
    yield rig
    rig.call("resume")


def send(rig, action, point=None, frame="map", feedback=None):
    """Send a goal, and return its handle and the future of its result."""
    from nav2_msgs.action import NavigateToPose
    from rclpy.action import ActionClient

    client, goal = ActionClient(rig.node, NavigateToPose, action), NavigateToPose.Goal()
    if point:
        goal.pose.header.frame_id = frame
        goal.pose.pose.position.x, goal.pose.pose.position.y = point
    rig.until(client.server_is_ready, action)
    rig.wait(0.3)  # the server must have discovered us too
    sent = client.send_goal_async(goal, feedback)
    rig.until(sent.done, "acceptance")
    return sent.result(), sent.result().get_result_async()


def ending(rig, result):
    rig.until(result.done, "result")
    return result.result().status, result.result().result.error_msg


def farthest_corner(rig):
    here = rig.position()
    return max([(1.0, 1.0), (4.0, 3.0)], key=lambda corner: math.dist(corner, here))


def test_mail_is_delivered_and_only_the_guard_commands_the_base(rig):
    rig.until(lambda: rig.delivered, "delivery")
    assert rig.contacts == 0
    publishers = lambda: rig.node.get_publishers_info_by_topic("/cmd_vel")  # noqa: E731
    rig.until(lambda: [info.node_name for info in publishers()] == ["guard"], "lone publisher")


def test_an_empty_goal_drives_to_a_place_ahead_of_the_coordinator(rig):
    name, point = max(
        [("Buro_2_14", (3.6, 2.9)), ("charger", (1.2, 1.0))],
        key=lambda place: math.dist(place[1], rig.position()),
    )
    feedback = []
    _, result = send(rig, f"skills/{name}", feedback=feedback.append)
    assert ending(rig, result) == (SUCCEEDED, "")
    first, last = feedback[0].feedback, feedback[-1].feedback
    assert (
        math.dist((last.current_pose.pose.position.x, last.current_pose.pose.position.y), point)
        < 0.5
    )
    assert first.distance_remaining > last.distance_remaining


def test_preemption_cancel_and_abort(paused):
    rig, corner = paused, farthest_corner(paused)
    _, first = send(rig, "navigate_to_pose", corner)
    handle, second = send(rig, "navigate_to_pose", corner)
    assert ending(rig, first) == (ABORTED, "preempted by a newer goal")
    handle.cancel_goal_async()
    assert ending(rig, second)[0] == CANCELED
    rig.until(lambda: not rig.moving, "stop")
    for point, frame, cause in (
        ((5.0, 1.0), "map", "wall"),
        ((6.0, 2.0), "map", "no way"),
        ((math.nan, 1.0), "map", "not finite"),
        ((2.0, 2.0), "odom", "frame 'odom'"),
    ):
        status, reason = ending(rig, send(rig, "navigate_to_pose", point, frame)[1])
        assert (status, cause in reason) == (ABORTED, True), reason


def test_beta_is_a_live_parameter(paused):
    from rclpy.parameter import Parameter
    from rclpy.parameter_client import AsyncParameterClient
    from std_msgs.msg import Float32MultiArray

    from postman_robot.nodes.inbox import Inbox

    rig, client = paused, AsyncParameterClient(paused.node, "fusion")
    features, levels = Inbox(rig.node, Float32MultiArray, "features"), []
    rig.until(client.services_are_ready, "parameter services")
    for beta in (4.0, 2.0):
        rig.until(client.set_parameters([Parameter("beta", value=beta)]).done, "new beta")
        rig.wait(0.5)
        levels.append(np.median(np.log(rig.until(features.newest, "features").data)))
    assert levels[0] / levels[1] == pytest.approx(2, rel=0.3)


def test_the_emergency_stop_holds_across_a_restart(rig):
    rig.until(lambda: rig.moving, "motion")
    assert rig.call("emergency_stop").success
    rig.until(lambda: not rig.moving, "stop")
    victim = rig.processes.running["guard"]
    victim.kill()
    rig.commands.clear()
    rig.hold = None
    rig.until(lambda: rig.processes.running["guard"] is not victim and rig.hold, "restart")
    assert ending(rig, send(rig, "skills/desk")[1]) == (ABORTED, "emergency stop")
    assert rig.commands and not any(moves for _, moves in rig.commands)
    assert not rig.call("send_to/desk").success
    rig.call("release")
    rig.until(lambda: rig.moving, "motion after the release")


@pytest.mark.parametrize(
    ("how", "node"),
    [
        ("freeze", "guard"),
        *(("kill", n) for n in ("simulator", "localiser", "letters", "coordinator")),
    ],
)
def test_the_job_goes_on_after_a_node_fails(rig, how, node):
    before = sum(rig.ledger())
    strike(rig, how, node)
    assert math.dist(rig.position("pose"), rig.position()) < 0.5
    assert (rig.contacts, sum(rig.ledger()) >= before) == (0, True)


@pytest.mark.parametrize(
    ("fault", "node", "diagnosis"),
    [
        ("odometry_jump", "fusion", "the odometry jumped"),
        ("clock_pause", "guard", "/clock is paused"),
        ("clock_back", "coordinator", "the clock ran backwards"),
    ],
)
def test_a_fault_is_named(rig, fault, node, diagnosis):
    strike(rig, "sim", fault)
    rig.until(lambda: rig.health[node] == diagnosis, diagnosis)


@pytest.mark.parametrize(
    ("fault", "diagnosis"),
    [("ring_silent", "silent"), ("ring_stuck", "is stuck"), ("odometry_nan", "odom sends NaN")],
)
def test_a_failed_sensor_stops_the_robot_and_is_named(rig, fault, diagnosis):
    def prolong_until_named():
        rig.call(f"sim/fault/{fault}")
        return diagnosis in rig.health["fusion"] and not rig.moving

    strike(rig, "sim", fault)
    rig.until(prolong_until_named, diagnosis)
    rig.until(lambda: rig.moving, "motion after the fault")


def test_after_all_that_mail_is_still_delivered_and_accounted_for(rig):
    before = rig.delivered
    rig.until(lambda: rig.delivered > before, "delivery")
    counts = "letters_waiting", "letters_carried", "letters_delivered"
    rig.until(lambda: rig.ledger() == tuple(map(rig.status.get, counts)), "match with the ledger")
    assert (rig.contacts, lost_and_doubled(rig)) == (0, [0, 0])


def test_the_interface_page_matches_the_graph(rig):
    from rclpy.action import get_action_names_and_types

    node, places = rig.node, "|".join(rig.site.topic_names)
    names = node.get_topic_names_and_types() + node.get_service_names_and_types()
    running = {
        (re.sub(f"/({places})$", "/PLACE", re.sub("fault/.*", "fault/KIND", name))[1:], types[0])
        for name, types in names + get_action_names_and_types(node)
        if not re.search("_action/|rosout|parameter|get_type_description", name)
    }
    page = (Path(__file__).parents[2] / "docs/interfaces.md").read_text()
    rows = re.findall(r"^\| `/?([\w/]+)` \| (\w+/(?:msg|srv|action)/\w+)", page, re.MULTILINE)
    assert set(rows) == running
