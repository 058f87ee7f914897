"""Waiting for what a control cycle needs at once, and calling it with no task in between."""

from collections.abc import Sequence

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.context import Context
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.waitable import NumberOfEntities

from postman_robot.nodes.inbox import take_all


class PromptGroup(ReentrantCallbackGroup):
    """For an action server or client that must be heard in every wait."""


class CycleWait:
    """Holds the nodes' present entities. Their callbacks must be plain functions."""

    def __init__(self, nodes: Sequence[Node], context: Context) -> None:
        self._topics = [
            topic
            for node in nodes
            for topic in node.subscriptions
            if topic.callback_group.can_execute(topic)
        ]
        self._timers = [timer for node in nodes for timer in node.timers]
        self._guards = [guard for node in nodes for guard in node.guards]
        self._actions = [
            action
            for node in nodes
            for action in node.waitables
            if isinstance(action.callback_group, PromptGroup)
        ]
        own = NumberOfEntities(len(self._topics), len(self._guards), len(self._timers))
        sizes = sum((action.get_num_entities() for action in self._actions), own)
        self._set = rclpy_implementation.WaitSet(
            sizes.num_subscriptions,
            sizes.num_guard_conditions,
            sizes.num_timers,
            sizes.num_clients,
            sizes.num_services,
            sizes.num_events,
            context.handle,
        )

    def run(self, patience_s: float) -> bool:
        """Wait once, and run what is ready. Return whether a prompt action has news."""
        waits = self._set
        waits.clear_entities()
        for topic in self._topics:
            waits.add_subscription(topic.handle)
        for timer in self._timers:
            waits.add_timer(timer.handle)
        for guard in self._guards:
            waits.add_guard_condition(guard.handle)
        for action in self._actions:
            action.add_to_wait_set(waits)
        waits.wait(round(patience_s * 1e9))

        for index, topic in enumerate(self._topics):
            if waits.is_ready("subscription", index):
                for message in take_all(topic):
                    topic.callback(message)
        for index, guard in enumerate(self._guards):
            if waits.is_ready("guard_condition", index):
                guard.callback()
        # Asked afresh, since a /clock message may just have made one due.
        for timer in self._timers:
            if timer.handle.is_timer_ready():
                timer.handle.call_timer()
                timer.callback()
        return any(action.is_ready(waits) for action in self._actions)
