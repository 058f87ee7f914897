import resource
import signal
from pathlib import Path

import pytest
from live_robot import SITE_YAML
from rooms import write_room

from postman_robot.cli.main import main
from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.monitor import tables
from postman_robot.monitor.recorded_job import RecordedJob
from postman_robot.monitor.recorder import Recorder, claim_log
from postman_robot.monitor.run_log import read_run
from postman_robot.simulation.whole_job import WholeJob
from postman_robot.site import InputError, load_site

STORED = Path(__file__).parents[1] / "stored" / "run-1.jsonl"
# What `simulate` printed as it wrote that log.
STORED_FIGURES = {
    "seconds": 75.0,
    "letters_arrived": 11,
    "letters_delivered": 10,
    "cost": 1.861,
    "errands": 11,
}


@pytest.fixture
def site(tmp_path):
    return load_site(write_room(tmp_path, SITE_YAML))


class Watched:
    """A job whose recorder can be lost and started again."""

    def __init__(self, site, log):
        self.site, self.log, self.recorder = site, log, None
        self.job = WholeJob(site, Dispatcher(site, "heuristic"), on_event=self._tell)

    def _tell(self, event):
        if self.recorder:
            self.recorder.event(event)

    def record(self):
        self.recorder = Recorder(self.log, "job", self.site, self.job.ledger, {})

    def run_until(self, seconds):
        for second in range(round(self.job.driver.base.time), seconds):
            self.job.run_until(second + 1)
            if self.recorder:
                self.recorder.sample(self.job.postman, self.job.scorecard, 0, last=True)

    def assert_letters_agree(self):
        logged, true = tables.summary(read_run(self.log)), self.job.summary()
        for key in ("letters_waiting", "letters_carried"):
            assert logged[key] == true[key]
        assert 0 < logged["letters_delivered"] <= true["letters_delivered"]


def test_the_log_agrees_with_the_scorecard_and_the_ledger(site, tmp_path):
    job = RecordedJob(tmp_path / "run.jsonl", site, Dispatcher(site, "heuristic"), seed=1)
    job.run_until(150)
    run, true = read_run(tmp_path / "run.jsonl"), job.summary()
    logged = tables.summary(run)
    assert true["letters_delivered"] > 0
    assert {k: logged[k] for k in true if k in logged} == {k: true[k] for k in true if k in logged}
    waits = [(b.collected_s or 150) - b.arrived_s for b in job.ledger.bundles()]
    assert logged["mean_wait_s"] == pytest.approx(sum(waits) / len(waits), abs=0.2)
    assert logged["worst_wait_s"] == pytest.approx(max(waits), abs=0.2)


def test_a_restart_after_a_torn_line_adds_to_the_log(site, tmp_path):
    watched = Watched(site, tmp_path / "run.jsonl")
    watched.record()
    watched.run_until(70)
    watched.log.write_bytes(watched.log.read_bytes()[:-9])
    watched.recorder = None
    watched.run_until(95)
    watched.record()
    watched.run_until(130)
    run = read_run(watched.log)
    assert (run.damaged_lines, len(run.stretches("x"))) == (1, 2)
    watched.assert_letters_agree()


def test_a_full_disk_stops_the_log_but_not_the_robot(site, tmp_path):
    watched = Watched(site, tmp_path / "run.jsonl")
    watched.record()
    watched.run_until(60)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (watched.log.stat().st_size + 10, limits[1]))
    try:
        watched.run_until(90)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert "not being recorded" in watched.recorder.fault
    watched.run_until(130)
    assert not watched.recorder.fault
    watched.assert_letters_agree()


def test_no_file_but_the_jobs_own_log_is_written_to(site, tmp_path):
    claim_log(log := tmp_path / "new" / "run.jsonl", "one")
    claim_log(log, "one")
    for path, job in ((log, "two"), (log, ""), (site.path, "one")):
        before = path.read_bytes()
        with pytest.raises(InputError, match="this file exists"):
            claim_log(path, job)
        assert path.read_bytes() == before
    with pytest.raises(SystemExit, match="with a coordinator"):
        main(["run", "--coordinator=none", f"--state-dir={tmp_path}", f"--record={tmp_path}/x"])


def test_a_stored_log_of_version_1_still_reads():
    summary = tables.summary(read_run(STORED))
    assert STORED_FIGURES.items() <= summary.items()


def test_a_log_cut_anywhere_gives_a_run_or_a_message(tmp_path):
    whole, lengths = STORED.read_bytes(), []
    for size in range(0, len(whole), 37):
        (tmp_path / "cut").write_bytes(whole[:size])
        try:
            lengths.append(tables.summary(read_run(tmp_path / "cut"))["seconds"])
        except InputError:
            assert not lengths
    assert lengths == sorted(lengths) and len(set(lengths)) > 20


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "not a run log"),
        (b"\x89PNG\r\n", "not a run log"),
        (b"[1]\n", "not a run log"),
        (b'{"format": "postman_robot run", "version": 2}\n', "needs a newer"),
        (b'{"format": "postman_robot run", "version": 1}\n', "nothing has been recorded"),
    ],
)
def test_other_files_are_refused(tmp_path, text, cause):
    (tmp_path / "run").write_bytes(text)
    with pytest.raises(InputError, match=cause):
        read_run(tmp_path / "run")
