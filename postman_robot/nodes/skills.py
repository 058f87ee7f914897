"""The navigation skill as NavigateToPose servers: one for each place, and one for any pose."""

import functools
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from geometry_msgs.msg import PoseStamped, TwistStamped
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import Path
from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future
from std_msgs.msg import Bool, Float64MultiArray, String

from postman_robot.navigation.guard import STOP
from postman_robot.navigation.pilots import load_pilot
from postman_robot.navigation.skill import Skill, Status, Step
from postman_robot.nodes import goals, messages
from postman_robot.nodes.cycle_wait import PromptGroup
from postman_robot.nodes.inbox import LATCHED
from postman_robot.nodes.last_resort import LastResort
from postman_robot.nodes.percepts import blank_percept, percept_from_ros
from postman_robot.nodes.shell import WARN, Health, Shell
from postman_robot.sensing.fusion import Percept
from postman_robot.site import Place

FEEDBACK_EVERY_S, HOLD_PATIENCE_S, PERCEPT_PATIENCE_S = 0.5, 30.0, 0.02


@dataclass
class _Goal:
    handle: Any
    done: Future
    is_errand: bool
    started: float
    stepped: float
    told: float = 0.0


class SkillsNode(Shell):
    """One goal at a time: a new one preempts, except that an errand never preempts a person's."""

    checks_places, has_ros_timers = True, False

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__("skills", parameters)
        policy = self.setting("policy", "", "navigator policy file, shipped or follower")
        pilot = load_pilot(policy or self.site.policies.get("navigator", "shipped"), self.robot)
        self._skill = Skill(self.site.require_map(), self.robot, pilot)
        self._blank = blank_percept(self.robot)
        self._warm_up()
        self._goal: _Goal | None = None
        self._hold, self._last_failure, self._route_shown = "", "", b""

        self._percepts = self.inbox(Float64MultiArray, "percept")
        self._holds = self.inbox(String, "guard/hold", LATCHED)
        self._wanted = self.publisher(TwistStamped, "wanted_velocity", 1)
        self._routes = self.publisher(Path, "route", LATCHED)
        self._taken = self.publisher(Bool, "skills/taken", LATCHED)
        self._taken.publish(Bool(data=False))
        self._last_resort = LastResort(self)
        self.cycle_topic(PoseStamped, "pose", self._on_pose)
        self._serve("navigate_to_pose", None, PromptGroup())
        for place, topic in zip(self.site.places, self.site.topic_names, strict=True):
            self._serve(f"skills/{topic}", place, None)

    def health(self) -> Health:
        if self._last_failure:
            return Health(WARN, f"the last goal failed: {self._last_failure}")
        return Health(message="driving" if self._goal else "idle")

    def _warm_up(self) -> None:
        self._skill.start(self.site.places[self.site.mailbox].pose[:2])
        for _ in range(200):
            if any(self._skill.step(self._blank, self.site.start_pose()).velocity):
                break

    def _serve(self, name: str, place: Place | None, group: PromptGroup | None) -> None:
        ActionServer(
            self,
            NavigateToPose,
            name,
            functools.partial(self._execute, place),
            cancel_callback=lambda handle: CancelResponse.ACCEPT,
            callback_group=group,
            result_timeout=60,
        )

    async def _execute(self, place: Place | None, handle: Any) -> Any:
        request, now = handle.request, self.now()
        is_errand = request.behavior_tree in (goals.ERRAND, goals.ERRAND_ANY_HEADING)
        goal = _Goal(handle, Future(executor=self.executor), is_errand, now, now)
        goal.done.add_done_callback(lambda done: None)  # its task has the executor answer at once
        x, y, heading = place.pose if place else messages.pose_from_ros(request.pose.pose)
        any_heading = (
            place.yaw is None if place else request.behavior_tree == goals.ERRAND_ANY_HEADING
        )
        if not place and (frame := request.pose.header.frame_id) not in ("", self.map_frame):
            _answer(goal, goals.FAILED, f"the goal is in frame '{frame}', not '{self.map_frame}'")
        elif is_errand and self._goal and not self._goal.is_errand:
            _answer(goal, goals.PREEMPTED, "another client is driving")
        else:
            if self._goal:
                _answer(self._goal, goals.PREEMPTED, "preempted by a newer goal")
            self._goal = goal
            self._taken.publish(Bool(data=not is_errand))
            self._skill.start((x, y), None if any_heading else heading)
        await goal.done
        return goal.done.result()

    def _on_pose(self, message: PoseStamped) -> None:
        self._check_goal()
        stamp = message.header.stamp
        percept = self._percept_of(messages.stamp_from_ros(stamp))
        if self._goal and percept and not self._hold:
            step = self._skill.step(percept, messages.pose_from_ros(message.pose))
            self._goal.stepped = percept.time
            self._wanted.publish(messages.twist_to_ros(step.velocity, self.base_frame, stamp))
            self._follow_up(self._goal, step, message)
        elif percept or not self._goal:
            self._wanted.publish(messages.twist_to_ros(STOP, self.base_frame, stamp))

    def _percept_of(self, pose_time: float) -> Percept | None:
        """A pose can overtake the percept that it was made from, so wait a moment for that."""
        deadline = time.monotonic() + PERCEPT_PATIENCE_S
        while True:
            newest = self._percepts.newest()
            percept = percept_from_ros(newest, self._blank) if newest else None
            if percept and percept.time > pose_time - 1e-3:
                return percept
            if time.monotonic() > deadline:
                return None
            time.sleep(1e-4)

    def on_beat(self) -> None:
        self._last_resort.watch()
        self._check_goal()

    def _check_goal(self) -> None:
        if message := self._holds.newest():
            self._hold = message.data
        if not (goal := self._goal):
            return
        if goal.handle.is_cancel_requested:
            self._finish(0, "cancelled")
        elif self._hold and (goal.is_errand or self._hold == goals.EMERGENCY_STOP):
            self._finish(goals.HELD, self._hold)
        elif abs(self.now() - goal.stepped) > HOLD_PATIENCE_S:
            self._finish(goals.HELD, self._hold or "no pose comes from the localiser")

    def _follow_up(self, goal: _Goal, step: Step, pose: PoseStamped) -> None:
        if step.status is not Status.RUNNING:
            self._last_failure = step.reason
            self._finish(0 if step.status is Status.ARRIVED else goals.FAILED, step.reason)
        elif abs(goal.stepped - goal.told) >= FEEDBACK_EVERY_S - 1e-6:
            goal.told = goal.stepped
            feedback = NavigateToPose.Feedback(
                current_pose=pose,
                navigation_time=messages.duration_to_ros(goal.stepped - goal.started),
                estimated_time_remaining=messages.duration_to_ros(
                    step.distance_remaining / self.robot.max_speed
                ),
                number_of_recoveries=min(step.recoveries, 32767),
                distance_remaining=float(step.distance_remaining),
            )
            goal.handle.publish_feedback(feedback)
            self._show_route(self._skill.route)

    def _finish(self, code: int, reason: str) -> None:
        if self._goal:
            _answer(self._goal, code, reason)
        self._goal = None
        self._taken.publish(Bool(data=False))
        self._show_route(self._skill.route[:0])

    def _show_route(self, route: Any) -> None:
        if route.tobytes() != self._route_shown:
            self._route_shown, stamp = route.tobytes(), self.get_clock().now().to_msg()
            points = [*route[: -1 : max(1, len(route) // 60)], *route[-1:]]
            path = Path(
                poses=[messages.pose_to_ros((x, y, 0), self.map_frame, stamp) for x, y in points]
            )
            path.header.frame_id, path.header.stamp = self.map_frame, stamp
            self._routes.publish(path)


def _answer(goal: _Goal, code: int, reason: str) -> None:
    if goal.handle.is_cancel_requested:
        goal.handle.canceled()
    elif code:
        goal.handle.abort()
    else:
        goal.handle.succeed()
    goal.done.set_result(NavigateToPose.Result(error_code=code, error_msg=reason))
