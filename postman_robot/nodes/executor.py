"""Spinning nodes on one thread until they are told to stop."""

import gc
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import rclpy
from rclpy.action import ActionServer
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.event_handler import EventHandler
from rclpy.executors import SingleThreadedExecutor
from rclpy.service import Service
from rclpy.signals import SignalHandlerOptions

SERVE_EVERY_S = 0.05


class PromptGroup(ReentrantCallbackGroup):
    """For a server that must be heard in every wait."""


class CycleExecutor(SingleThreadedExecutor):
    """Leaves the servers out of most waits.

    rclpy builds its wait set anew each time, a large site has hundreds of servers, and one control
    cycle takes several waits. A request is still heard within a heartbeat.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stopping = False
        self._serving, self._served_at, self._offered = True, 0.0, False

    def can_execute(self, entity: Any) -> bool:
        if isinstance(entity, (Service, ActionServer, EventHandler)) and not isinstance(
            entity.callback_group, PromptGroup
        ):
            if not self._serving:
                return False
            self._offered = True
        return bool(super().can_execute(entity))

    def spin_until(self, done: Callable[[], bool] = lambda: False) -> None:
        """Spin until `done`, Ctrl-C or SIGTERM."""
        # A full collection over all that start-up made would stall a control cycle.
        gc.freeze()
        gc.set_threshold(2000)
        while not (self.stopping or done()):
            now = time.monotonic()
            if self._offered:
                self._offered, self._served_at = False, now
            self._serving = now - self._served_at >= SERVE_EVERY_S
            self.spin_once()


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
            node.destroy_node()
        rclpy.try_shutdown()


def stop_on_signals(executor: CycleExecutor) -> None:
    """From now on, Ctrl-C and SIGTERM end the spin instead of cutting a callback short."""

    def stop(number: int, frame: object) -> None:
        executor.stopping = True

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, stop)
