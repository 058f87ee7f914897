"""What a release stored must open whole in every later one. Add samples; never change one."""

import shutil
from pathlib import Path

import pytest

from postman_robot.coordination.dispatcher import Dispatcher
from postman_robot.coordination.experience import Experience
from postman_robot.coordination.ledger import Ledger
from postman_robot.coordination.mail import Mail
from postman_robot.nodes.state import Checkpoint
from postman_robot.simulation.whole_job import WholeJob
from postman_robot.site import load_site

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def site():
    return load_site(STORED / "site-1.yaml")


def test_site_and_robot_1(site):
    assert (site.places[1].letters.per_hour, site.places[1].position) == (180, (7.1, 9.3))
    assert (site.robot.radius_m, site.robot.beams, site.robot.bumpers) == (0.265, 32, 20)


def test_state_folder_1(site, tmp_path):
    folder = shutil.copytree(STORED / "state-1", tmp_path / "state")
    mail = Mail(site, Ledger(folder / "mail.sqlite"))
    assert (mail.waiting.tolist(), mail.carried, mail.delivered) == ([1, 4, 1, 0, 0], 7, 10)
    for name, numbers in {
        "pose": [6.735, 6.924, 3.116],
        "charge": [89.5],
        "battery": [89.5, 170.2],
        "simulator": [170.2, 0, 6.654, 6.929, 3.104],
    }.items():
        stored = Checkpoint(folder / f"{name}.npy", len(numbers)).read()
        assert stored == pytest.approx(numbers, abs=1e-3)

    resumed, fresh = Experience(site), Experience(site)
    resumed.resume(folder / "experience.npz")
    assert (resumed.mail.beliefs != fresh.mail.beliefs).any()


@pytest.mark.parametrize("method", ["rbi", "hq", "weighed"])
def test_policies_1_still_do_the_job(site, method):
    dispatcher = Dispatcher(site, method, STORED / f"policies-1/{method}.npz")
    job = WholeJob(site, dispatcher, navigator=STORED / "policies-1/navigator.npz")
    job.run_until(400)
    summary = job.summary()
    assert summary["letters_delivered"] > 20
    assert (summary["contacts"], summary["failures"]) == (0, 0)
