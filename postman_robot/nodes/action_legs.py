"""The postman's legs over ROS: a NavigateToPose client, and the base's docking services."""

import functools
import math
import time
from typing import Any

from action_msgs.msg import GoalStatus
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from std_srvs.srv import Trigger

from postman_robot.coordination.legs import Ending, Outcome
from postman_robot.nodes import goals, messages
from postman_robot.nodes.cycle_wait import PromptGroup
from postman_robot.nodes.shell import Shell
from postman_robot.site import Place

ANSWER_PATIENCE_S, DOCK_PATIENCE_S = 5.0, 120.0


class ActionLegs:
    """Works with our skills or, if `external`, with anyone's navigate_to_pose."""

    def __init__(self, node: Shell, external: bool, dock: str, undock: str) -> None:
        self._node, self._external = node, external
        self._client = ActionClient(
            node, NavigateToPose, "navigate_to_pose", callback_group=PromptGroup()
        )
        self._docks = {
            docked: node.create_client(Trigger, name)
            for docked, name in ((True, dock), (False, undock))
            if name
        }
        self.position: tuple[float, float] | None = None
        self.fault = ""
        self._drive = 0  # answers about an earlier drive are ignored
        self._handle: Any = None
        self._outcome: Outcome | None = None
        self._place: Place | None = None
        self._heard_at = math.inf
        self._docking: tuple[Any, Any, float] | None = None

    def ready(self) -> bool:
        """Say whether a server is there."""
        return bool(self._client.server_is_ready())

    def go(self, place: Place) -> None:
        self._drive, self._handle, self._outcome = self._drive + 1, None, None
        self._place, self._heard_at = place, time.monotonic()
        x, y, yaw = place.pose
        if place.yaw is None and self.position:  # the likeliest heading on arrival
            yaw = math.atan2(y - self.position[1], x - self.position[0])
        stamp = self._node.get_clock().now().to_msg()
        goal = NavigateToPose.Goal(
            pose=messages.pose_to_ros((x, y, yaw), self._node.map_frame, stamp)
        )
        if not self._external:
            goal.behavior_tree = goals.ERRAND_ANY_HEADING if place.yaw is None else goals.ERRAND
        sent = self._client.send_goal_async(goal, functools.partial(self._on_feedback, self._drive))
        sent.add_done_callback(functools.partial(self._on_answer, self._drive))

    def halt(self) -> None:
        if self._handle:
            self._handle.cancel_goal_async()
        self._drive, self._handle, self._heard_at = self._drive + 1, None, math.inf

    def outcome(self) -> Outcome | None:
        if self._outcome is None and time.monotonic() - self._heard_at > ANSWER_PATIENCE_S:
            self.halt()
            self.fault = f"navigate_to_pose has not answered for {ANSWER_PATIENCE_S:g} s"
            self._outcome = Outcome(Ending.DROPPED, self.fault)
        return self._outcome

    def set_docked(self, docked: bool) -> None:
        if client := self._docks.get(docked):
            patience_s = DOCK_PATIENCE_S if client.service_is_ready() else ANSWER_PATIENCE_S
            call = client.call_async(Trigger.Request())
            self._docking = client, call, time.monotonic() + patience_s

    def docking(self) -> bool:
        if self._docking is None:
            return False
        client, call, deadline = self._docking
        if not call.done() and time.monotonic() < deadline:
            return True
        if not call.done():
            client.remove_pending_request(call)
            self.fault = f"{client.srv_name} does not answer"
        elif not call.result().success:
            self.fault = f"{client.srv_name} failed: {call.result().message}"
        self._docking = None
        return False

    def _on_answer(self, drive: int, sent: Any) -> None:
        handle = sent.result()
        if handle.accepted:
            # Asking for the result is also what makes rclpy forget the goal.
            handle.get_result_async().add_done_callback(functools.partial(self._on_result, drive))
        if drive != self._drive:
            if handle.accepted:
                handle.cancel_goal_async()
        elif handle.accepted:
            self._handle, self.fault = handle, ""
            # An outside server need not send feedback; once it does, it must go on.
            self._heard_at = math.inf if self._external else time.monotonic()
        else:
            self._outcome = Outcome(Ending.FAILED, "the navigator rejected the goal")

    def _on_feedback(self, drive: int, message: Any) -> None:
        if drive == self._drive:
            self._heard_at = time.monotonic()
            if message.feedback.current_pose.header.frame_id == self._node.map_frame:
                self.position = messages.pose_from_ros(message.feedback.current_pose.pose)[:2]

    def _on_result(self, drive: int, answer: Any) -> None:
        if drive != self._drive or self._place is None:
            return
        status, result, self._handle = answer.result().status, answer.result().result, None
        if status == GoalStatus.STATUS_SUCCEEDED:
            self._outcome, self.position = Outcome(Ending.ARRIVED), self._place.position
        elif result.error_code in (goals.PREEMPTED, goals.HELD):
            self._outcome = Outcome(Ending.DROPPED, result.error_msg)
        else:
            reason = result.error_msg or f"the navigator gave up, with code {result.error_code}"
            self._outcome = Outcome(Ending.FAILED, reason)
