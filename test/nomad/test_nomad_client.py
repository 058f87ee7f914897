import contextlib
import socket
import threading
import time

import pytest
from nomad_bench import emulator_in_room

from postman_robot.nomad.client import Client
from postman_robot.nomad.frames import Frame, Opcode, pack_s16
from postman_robot.nomad.server import EmulatorServer
from postman_robot.nomad.state import NOMAD_200, SCOUT, State

STATE = State(pose=(1, 92, 3, 4))
REPLY, NAK = Frame(Opcode.GS, STATE.encode(SCOUT, SCOUT.mask)).encode(), Frame(Opcode.NAK).encode()
DAMAGED = REPLY[:10] + b"\x07" + REPLY[11:]


@contextlib.contextmanager
def scripted(*answers):
    """A client of a Scout that answers each request with the next list of pieces."""

    def serve():
        with listener.accept()[0] as line:
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for pieces in answers:
                line.recv(100)
                for piece in pieces:
                    line.sendall(piece)
                    time.sleep(0.001)
            line.recv(100)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=serve)
        thread.start()
        with contextlib.closing(Client(f"127.0.0.1:{listener.getsockname()[1]}", SCOUT)) as client:
            yield client
        thread.join()


@pytest.mark.parametrize(
    "answers",
    [
        [[bytes([byte]) for byte in REPLY]],
        [[b"noise" + NAK + REPLY]],
        [[Frame(Opcode.VM, REPLY[4:-2]).encode()]],
        [[NAK], [NAK], [REPLY]],
        [[DAMAGED], [REPLY]],
        [[REPLY[:20]], [REPLY]],
    ],
    ids=["split", "merged", "other opcode", "nak", "checksum", "cut off"],
)
def test_the_state_gets_through(answers):
    with scripted(*answers) as client:
        assert client.request(Opcode.GS, patience_s=1) == STATE


@pytest.mark.parametrize(
    ("answer", "cause"),
    [([NAK], "NAK"), ([DAMAGED], "checksum"), ([], "no reply"), ([b"\xf8\x80"], "baud rate")],
)
def test_a_third_failure_is_an_error_that_names_the_cause(answer, cause):
    with scripted(*[answer] * 3) as client, pytest.raises(ConnectionError, match=cause):
        client.request(Opcode.GS, patience_s=0.2)


def test_a_robot_that_hangs_up_is_an_error():
    with scripted() as client, pytest.raises(ConnectionError, match="hung up"):
        client.request(Opcode.GS)


@pytest.mark.parametrize("profile", ["nomad200", "scout"])
@pytest.mark.parametrize("serial", [False, True])
def test_each_model_drives_over_each_line_and_takes_a_second_host(profile, serial, tmp_path):
    emulator = emulator_in_room(profile)
    with contextlib.closing(EmulatorServer(emulator, tmp_path / "tty" if serial else 0)) as server:
        for rate in (0x11, 0x13, 0x0D):  # a port that is not raw would eat or change these
            with contextlib.closing(Client(server.address, emulator.model)) as client:
                client.request(Opcode.VM, pack_s16(rate, rate, 0))
                for _ in range(5):
                    server.step()
                assert client.request(Opcode.GS).velocity[:2] == (rate, rate)


def test_a_serial_port_serves_one_driver(tmp_path):
    with (
        contextlib.closing(EmulatorServer(emulator_in_room(), tmp_path / "tty")) as server,
        contextlib.closing(Client(server.address, NOMAD_200)),
        pytest.raises(OSError, match="another program"),
    ):
        Client(server.address, NOMAD_200)


def test_a_file_is_not_a_serial_port(tmp_path):
    (tmp_path / "notes").write_text("keep")
    with pytest.raises(OSError, match="not a serial port"):
        Client(str(tmp_path / "notes"), NOMAD_200)
    assert (tmp_path / "notes").read_text() == "keep"
