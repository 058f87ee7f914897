"""The whole job without ROS, with a run log."""

from pathlib import Path

from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.monitor.recorder import Recorder
from postman_robot.simulation.whole_job import WholeJob
from postman_robot.site import Site


class RecordedJob(WholeJob):
    """A simulation has no robot to keep going, so a log that cannot be written ends it."""

    def __init__(
        self, log: Path, site: Site, dispatcher: Dispatcher, seed: int, navigator: str | None = None
    ) -> None:
        super().__init__(site, dispatcher, seed, navigator, lambda e: self._recorder.event(e))
        about = {"coordinator": dispatcher.policy.method, "robot": site.robot.name}
        self._recorder: Recorder = Recorder(log, "", site, self.ledger, about)
        self._recorder.sample(self.postman, self.scorecard, 0)

    def run_until(self, seconds: float) -> None:
        base, period_s = self.driver.base, self.postman.site.robot.period_s
        while base.time < seconds - period_s / 2:
            super().run_until(base.time + period_s)
            last = base.time >= seconds - period_s / 2
            self._recorder.sample(self.postman, self.scorecard, base.contacts, last)
            if self._recorder.fault:
                raise OSError(self._recorder.fault)
