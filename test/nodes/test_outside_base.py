"""The stack as separate processes, on a base or a navigator that is not ours."""

import pytest
from graph_rig import Rig
from outside_robot import OutsideRobot
from rooms import SITE_YAML, write_room

pytestmark = pytest.mark.usefixtures("ros")


def outside_rig(tmp_path, more="", **options):
    site = write_room(tmp_path, SITE_YAML + "robot: turtlebot\n" + more)
    return Rig(site=str(site), base="external", state_dir=str(tmp_path / "state"), **options)


def told(rig, kind):
    return [event for event in rig.events if event["kind"] == kind]


def test_a_requested_letter_is_delivered_in_real_time(tmp_path):
    with outside_rig(tmp_path, namespace="bot", frame_prefix="bot/") as rig:
        rig.until(lambda: rig.health.get("fusion") == "nobody publishes /bot/odom", "diagnostic")
        robot = OutsideRobot(rig, volts=16.6)
        assert rig.call("add_letter/Buro_2_14").success
        rig.until(lambda: rig.delivered, "delivery")
        assert (rig.ledger(), robot.base.contacts) == ((0, 0, 1), 0)
        assert rig.status["battery_source"] == "voltage"
        pickup = rig.until(lambda: told(rig, "collected"), "pickup")[0]
        assert any(9.9 < pickup["time"] - event["time"] < 15 for event in told(rig, "reached"))


def test_handovers_need_confirming_and_a_dead_charger_is_reported(tmp_path):
    handover = "handover: {confirm: true, timeout_s: 15}\n"
    services = {"dock_service": "dock", "undock_service": "undock"}
    with outside_rig(tmp_path, handover, use_sim_time=True, **services) as rig:
        rig.until(lambda: "/clock is missing" in rig.health.get("guard", ""), "diagnostic")
        robot = OutsideRobot(rig, speed=4, volts=16.6)
        rig.call("add_letter/desk")
        assert "not confirmed" in rig.until(lambda: told(rig, "failed"), "failure")[0]["detail"]
        assert rig.ledger() == (1, 0, 0)
        rig.call("send_to/desk")
        rig.until(lambda: rig.call("confirm_handover").success, "handover")
        rig.until(lambda: rig.ledger() == (0, 1, 0), "pickup")

        robot.volts, robot.charger_works, robot.dock_calls = 14.3, False, []
        rig.until(lambda: rig.status["battery_percent"] < 50, "low battery")
        rig.call("send_to/charger")
        rig.until(lambda: "not charging" in rig.health["coordinator"], "charger alarm")
        assert robot.dock_calls.count("dock") >= 3
        assert robot.base.contacts == 0


def test_the_wrong_message_types_and_qos_are_named(tmp_path):
    from geometry_msgs.msg import PoseStamped, Twist, TwistStamped

    from postman_robot.nodes.inbox import LATCHED

    site, state = write_room(tmp_path), tmp_path / "state"
    options = {"base": "external", "robot": "turtlebot", "coordinator": "none"}
    with Rig(site=str(site), state_dir=str(state), **options) as rig:
        rig.node.destroy_subscription(rig.command_subscription)
        rig.node.create_publisher(PoseStamped, "odom", 1)
        listener = rig.node.create_subscription(Twist, "cmd_vel", print, 1)
        wrong = "/odom is geometry_msgs/msg/PoseStamped, not nav_msgs/msg/Odometry"
        rig.until(lambda: rig.health.get("fusion") == wrong, "odom diagnostic")
        rig.until(lambda: "stamped_cmd_vel" in rig.health.get("guard", ""), "cmd_vel diagnostic")
        rig.node.destroy_subscription(listener)
        rig.node.create_subscription(TwistStamped, "cmd_vel", print, LATCHED)
        rig.until(lambda: "transient local" in rig.health["guard"], "QoS diagnostic")


def test_goals_go_to_an_outside_navigator_that_may_never_answer(tmp_path):
    from nav2_msgs.action import NavigateToPose
    from rclpy.action import ActionServer, GoalResponse
    from rclpy.callback_groups import ReentrantCallbackGroup
    from rclpy.task import Future

    asked, reached = [], []

    async def on_goal(goal):
        asked.append(goal)
        if len(asked) == 1:
            await Future()
        return GoalResponse.ACCEPT

    def arrive(handle):
        reached.append((handle.request.pose.pose.position.x, handle.request.pose.pose.position.y))
        handle.succeed()
        return NavigateToPose.Result()

    with outside_rig(tmp_path, "handover: {dwell_s: 1}", navigator="external") as rig:
        rig.call("add_letter/desk")
        rig.until(lambda: rig.status.get("hold") == "waiting for navigate_to_pose", "hold")
        settings = {"goal_callback": on_goal, "callback_group": ReentrantCallbackGroup()}
        ActionServer(rig.node, NavigateToPose, "navigate_to_pose", arrive, **settings)
        rig.until(lambda: rig.delivered, "delivery")
        assert "has not answered" in told(rig, "interrupted")[0]["detail"]
        assert {(3.6, 1.0), (1.2, 2.9)} <= set(reached)
        assert {goal.behavior_tree for goal in asked} == {""}
        assert rig.status["battery_source"] == "estimate"
        assert not rig.commands
