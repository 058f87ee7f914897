"""Spinning nodes on one thread until they are told to stop."""

import gc
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import rclpy
from rclpy.action import ActionClient, ActionServer
from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.guard_condition import GuardCondition
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.subscription import Subscription
from rclpy.timer import Timer

from postman_robot.nodes.cycle_wait import CycleWait, PromptGroup

SERVE_EVERY_S = 0.05


class CycleExecutor(SingleThreadedExecutor):
    """Runs the control cycle from a lasting wait set, and leaves servers and clients to rclpy.

    rclpy builds its wait set twice for each callback, which costs more than a node's whole work,
    and a large site has hundreds of servers. A request is still heard within a heartbeat.
    """

    def __init__(self) -> None:
        self.stopping = self._has_tasks = self._serving = False
        self._wait: CycleWait | None = None
        self._served_at = 0.0
        super().__init__()

    def wake(self) -> None:
        """Take up the nodes' entities afresh, and their unfinished tasks."""
        self._wait, self._has_tasks = None, True

    def offer_servers(self) -> None:
        """Let every server and client be heard once, unless they just were."""
        self._serving = time.monotonic() - self._served_at >= SERVE_EVERY_S

    def create_task(self, *callback: Any, **keywords: Any) -> Any:
        self._has_tasks = True
        return super().create_task(*callback, **keywords)

    def can_execute(self, entity: Any) -> bool:
        if isinstance(entity, (Subscription, Timer, GuardCondition)):
            return False
        offered = self._serving or isinstance(entity.callback_group, PromptGroup)
        return offered and bool(super().can_execute(entity))

    def spin_until(self, done: Callable[[], bool] = lambda: False) -> None:
        """Spin until `done`, Ctrl-C or SIGTERM."""
        # A full collection over all that start-up made would stall a control cycle.
        gc.freeze()
        gc.set_threshold(2000)
        self.wake()
        while not (self.stopping or done()):
            self._wait = self._wait or CycleWait(self.get_nodes(), self.context)
            called = self._wait.run(0.0 if self._has_tasks else 1.0)
            if called or self._serving or self._has_tasks:
                self._has_tasks = False
                self._serve()
            if self._serving:
                self._serving, self._served_at = False, time.monotonic()

    def _serve(self) -> None:
        with suppress(TimeoutException):
            while True:
                handler = self.wait_for_ready_callbacks(timeout_sec=0)[0]
                handler()
                handler.result()


@contextmanager
def ros_session(arguments: list[str]) -> Iterator[CycleExecutor]:
    """Start ROS. On the way out, close each node that was added while it can still publish."""
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    executor = CycleExecutor()
    try:
        yield executor
    finally:
        nodes = executor.get_nodes()
        # The guard's last word is a stop, and the base must still be there to hear it.
        for node in reversed(nodes):
            node.close()
        for node in nodes:
            destroy_with_actions(node)
        rclpy.try_shutdown()


def destroy_with_actions(node: Node) -> None:
    """Destroy a node. rclpy alone would leave its actions on the graph until the process ends."""
    for waitable in list(node.waitables):
        if isinstance(waitable, (ActionServer, ActionClient)):
            waitable.destroy()
    node.destroy_node()


def stop_on_signals(executor: CycleExecutor) -> None:
    """From now on, Ctrl-C and SIGTERM end the spin instead of cutting a callback short."""

    def stop(number: int, frame: object) -> None:
        executor.stopping = True

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, stop)
