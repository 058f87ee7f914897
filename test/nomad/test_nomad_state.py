import dataclasses

import pytest

from postman_robot.nomad.frames import Frame, FrameParser, Opcode
from postman_robot.nomad.state import NOMAD_200, SCOUT, State

# Replies that the vendor's own client decodes to STATE.
FULL = bytes.fromhex(
    "01 32 00 07 73 FF FF FF FF FF FF 9F 14 1E 28 32 3C 46 50 5A 64 6E 78 82 8C 96 A0 FF"
    "08 02 01 D2 04 37 82 84 03 8C 0A 64 00 2C 81 2C 81 07 40 E2 01 00 FF E6 0F 5C"
)
SPARSE = bytes.fromhex("01 0E 00 06 73 09 14 D2 04 07 40 E2 01 00 FF E6 8A 5C")
STATE = State(
    ir=(3, 7, *[15] * 13, 9),
    sonar=(*range(20, 170, 10), 255),
    bumpers=1 << 0 | 1 << 9 | 1 << 19,
    pose=(1234, -567, 900, 2700),
    velocity=(100, -300, -300),
    status=7,
    time_ms=123456,
    cpu_voltage=255,
    motor_voltage=230,
)


def test_the_example_reply_both_ways():
    [frame] = FrameParser().feed(FULL)
    assert State.decode(frame.payload, NOMAD_200) == STATE
    assert Frame(Opcode.GS, STATE.encode(NOMAD_200, NOMAD_200.mask)).encode() == FULL


def test_the_example_reply_under_a_sparse_mask():
    mask = int.from_bytes(bytes.fromhex("03 80 01 00 02 00 00"), "little")
    assert Frame(Opcode.CT, STATE.encode(NOMAD_200, mask)).encode() == SPARSE


def test_a_scout_has_no_ir_but_a_compass_and_its_bumpers_low_byte_first():
    payload = STATE.encode(SCOUT, SCOUT.mask)
    assert len(payload) == 42
    assert payload[16:19] == bytes.fromhex("01 02 08")
    assert State.decode(payload, SCOUT) == dataclasses.replace(STATE, ir=(15,) * 16)


def test_the_other_models_state_is_refused():
    with pytest.raises(ValueError, match="a scout sends 42 bytes of state, not 48"):
        State.decode(FULL[4:-2], SCOUT)


def test_a_clock_that_wraps_round_is_not_a_restart():
    assert State(time_ms=50).seconds_since(State(time_ms=2**32 - 50)) == 0.1
    assert State(time_ms=50).seconds_since(STATE) < 0
