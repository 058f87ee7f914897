"""The coordinator with a run log. Recording at the source loses no event to discovery or speed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from std_msgs.msg import UInt32

from postman_robot.coordination.events import Event
from postman_robot.monitor.recorder import Recorder
from postman_robot.nodes.coordinator import CoordinatorNode
from postman_robot.nodes.inbox import LATCHED
from postman_robot.nodes.shell import ERROR, WARN, Health


class RecordingCoordinatorNode(CoordinatorNode):
    """After a restart it adds to the same log."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        super().__init__(parameters)
        path = Path(self.setting("record", "run.jsonl", "file of the run log"))
        about = {"coordinator": self.get_parameter("method").value, "robot": self.robot.name}
        self._recorder = Recorder(path, str(self.state_dir), self.site, self._ledger, about)
        self._touches = self.inbox(UInt32, "sim/contacts", LATCHED)
        self._contacts: int | None = None

    def health(self) -> Health:
        health = super().health()
        if self._recorder.fault and health.level != ERROR:
            return Health(WARN, self._recorder.fault, health.values)
        return health

    def close(self) -> None:
        if self.scorecard.seconds:
            self._sample(last=True)
        self._recorder.close()
        super().close()

    def _tick(self) -> None:
        super()._tick()
        self._sample()

    def _tell(self, event: Event) -> None:
        super()._tell(event)
        self._recorder.event(event)

    def _sample(self, last: bool = False) -> None:
        if message := self._touches.newest():
            self._contacts = message.data
        self._recorder.sample(self.postman, self.scorecard, self._contacts, last)
