import math
import random

import pytest
from nomad_bench import emulator_in_room

from postman_robot.nomad.emulator import NAK
from postman_robot.nomad.frames import Frame, Opcode, firing_order, pack_s16, unpack_s16


def run(emulator, cycles):
    return [reply for _ in range(cycles) if (reply := emulator.step())]


def test_a_velocity_holds_until_the_timeout():
    emulator = emulator_in_room()
    emulator.respond(Frame(Opcode.VM, pack_s16(100, 0, 0)))
    run(emulator, 30)
    assert emulator.state.velocity == (100, 0, 0)
    emulator.respond(Frame(Opcode.CONF_TM, bytes([1])))
    run(emulator, 10)
    assert emulator.state.velocity == (100, 0, 0)
    run(emulator, 6)
    assert emulator.state.velocity == (0, 0, 0)


@pytest.mark.parametrize(("profile", "move"), [("nomad200", (400, 0, 0)), ("scout", (400, 400, 0))])
def test_ws_replies_when_a_relative_move_is_over(profile, move):
    emulator = emulator_in_room(profile)
    emulator.respond(Frame(Opcode.PR, pack_s16(*move)))
    assert emulator.respond(Frame(Opcode.WS, bytes([1, 1, 1, 60]))) is None
    assert run(emulator, 10) == []
    assert [reply.opcode for reply in run(emulator, 60)] == [Opcode.WS]
    assert emulator.base.true_pose[0] == pytest.approx(2 + 1.016, abs=0.02)


def test_zr_turns_to_bumper_0_and_then_zeroes():
    emulator = emulator_in_room()
    emulator.respond(Frame(Opcode.VM, pack_s16(50, 450, -200)))
    run(emulator, 20)
    assert emulator.respond(Frame(Opcode.ZR)) is None
    assert [reply.opcode for reply in run(emulator, 150)] == [Opcode.ZR]
    assert emulator.base.true_pose[2] == pytest.approx(0, abs=0.03)
    assert emulator.state.pose == (0, 0, 0, 0)


def test_x_wraps_round_at_the_end_of_its_range():
    emulator = emulator_in_room()
    emulator.respond(Frame(Opcode.DP, pack_s16(32700, -5)))
    emulator.respond(Frame(Opcode.VM, pack_s16(100, 0, 0)))
    run(emulator, 20)
    assert unpack_s16(emulator.respond(Frame(Opcode.GET_RC)).payload)[0] < -32000


def test_a_sonar_left_out_of_the_order_reads_nothing_new():
    emulator = emulator_in_room(pose=(4, 4, math.pi))
    emulator.respond(Frame(Opcode.CONF_SN, firing_order(6, [0])))
    before = emulator.state.sonar
    emulator.respond(Frame(Opcode.VM, pack_s16(200, 0, 0)))
    run(emulator, 30)
    assert emulator.state.sonar[1:] == before[1:]
    assert emulator.state.sonar[0] < before[0] - 30


@pytest.mark.parametrize(
    "request_", [None, Frame(99), Frame(Opcode.VM, b"1"), Frame(Opcode.CT, b"\xff" * 7)]
)
def test_what_it_cannot_obey_gets_a_nak(request_):
    assert emulator_in_room().respond(request_) == NAK


@pytest.mark.parametrize("profile", ["nomad200", "scout"])
def test_random_requests_never_break_it(profile):
    rng, emulator = random.Random(2), emulator_in_room(profile)
    for _ in range(1500):
        emulator.respond(Frame(rng.randrange(33), rng.randbytes(rng.choice([0, 1, 4, 6, 7, 17]))))
        emulator.step()
    assert emulator.respond(Frame(Opcode.GS)).opcode == Opcode.GS
