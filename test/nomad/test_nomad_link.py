import contextlib

import pytest
from nomad_bench import emulator_in_room, eventually

from postman_robot.nodes.child import Child
from postman_robot.nomad.calibration import Calibration
from postman_robot.nomad.frames import Frame, Opcode, pack_s16
from postman_robot.nomad.link import LinkSettings
from postman_robot.nomad.readings import NomadReadings
from postman_robot.nomad.server import EmulatorServer
from postman_robot.nomad.state import NOMAD_200, State

AHEAD = (200, 0, 0)


class Bench:
    """A real link process, and an emulator whose time moves only when the test says."""

    def __init__(self, server, **settings):
        self.server, self.errors, self.states = server, [], 0
        self.readings = NomadReadings(server.emulator.base.robot, NOMAD_200, Calibration())
        command = LinkSettings(server.address, "nomad200", **settings).command
        self.link = Child(command, lambda: None)
        eventually(lambda: self.listen().states)

    def listen(self):
        for news in self.link.received():
            if "error" in news:
                self.errors.append(news["error"])
            else:
                self.readings.update(State(**news["state"]))
                self.states += 1
        return self

    def drive(self, cycles):
        for _ in range(cycles):
            self.server.step()
            self.link.send(AHEAD)
            now = self.server.emulator.state.time_ms
            eventually(lambda now=now: self.listen().readings.state.time_ms == now)

    def coast(self, cycles):
        for _ in range(cycles):
            self.server.step()
        return self.server.emulator.base.velocity[0]


@pytest.fixture(params=["tcp", "serial"])
def server(request, tmp_path):
    where = tmp_path / "tty" if request.param == "serial" else 0
    with contextlib.closing(EmulatorServer(emulator_in_room(side_m=20), where)) as server:
        yield server


@pytest.fixture
def bench(server):
    bench = Bench(server, stale_s=60)
    yield bench
    bench.link.close()


def test_the_robot_stops_when_the_driver_ends(bench):
    bench.drive(10)
    assert bench.coast(1) > 0.4
    bench.link.close()
    assert bench.coast(8) == 0  # before the robot's own timeout


def test_the_robot_stops_when_the_driver_falls_silent(server):
    bench = Bench(server)
    with contextlib.closing(bench.link):
        heard, respond = [], server.emulator.respond
        server.emulator.respond = lambda frame: heard.append(frame.opcode) or respond(frame)
        bench.drive(10)
        eventually(lambda: heard[-1] == Opcode.ST)
        assert bench.coast(8) == 0


def test_the_robot_stops_by_itself_when_the_link_is_killed(bench):
    bench.drive(10)
    bench.link.process.kill()
    eventually(lambda: bench.link.ended)
    assert bench.coast(9) > 0.4
    assert bench.coast(9) == 0


def test_a_pulled_cable_is_reported_and_no_motion_is_lost_or_replayed(bench):
    bench.drive(10)
    bench.server.plugged, states = False, bench.states
    bench.link.send(AHEAD)
    assert "no reply" in eventually(lambda: bench.listen().errors)[0]
    assert bench.coast(18) == 0
    bench.link.send(AHEAD)
    bench.server.plugged = True
    eventually(lambda: bench.listen().states > states)
    assert bench.coast(5) == 0
    bench.drive(10)
    assert bench.readings.odometry == pytest.approx(bench.server.emulator.base.odometry, abs=0.003)
    assert bench.readings.velocity[0] > 0.4


def test_odometry_goes_on_past_the_range_of_the_wire(server):
    server.emulator.respond(Frame(Opcode.DP, pack_s16(31000, 0)))  # 78.7 m of 83.2
    bench = Bench(server, stale_s=60, recentre_m=80)
    with contextlib.closing(bench.link):
        bench.drive(150)
    assert 0 < server.emulator.state.pose[0] < 3000
    assert bench.readings.odometry == pytest.approx(server.emulator.base.odometry, abs=0.06)
    assert bench.readings.odometry[0] > 7


def test_a_robot_that_restarts_is_set_up_again(bench):
    bench.drive(10)
    travelled = bench.readings.odometry
    bench.server.emulator = emulator_in_room()
    bench.link.send(AHEAD)
    eventually(lambda: bench.server.emulator.timeout_s == 1)
    assert bench.listen().readings.odometry == travelled
