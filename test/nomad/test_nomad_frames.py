import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from postman_robot.nomad.frames import (
    MAX_LENGTH,
    Frame,
    FrameParser,
    Opcode,
    firing_order,
    pack_s16,
    pack_u16,
    unpack_s16,
)

# What the vendor's own client sends for each request.
EXAMPLES = [
    (Frame(Opcode.GS), "01 02 00 07 0A 5C"),
    (Frame(Opcode.ST), "01 02 00 09 0C 5C"),
    (Frame(Opcode.ZR), "01 02 00 0D 10 5C"),
    (Frame(Opcode.VM, pack_s16(100, -300, -300)), "01 08 00 05 64 00 2C 81 2C 81 CC 5C"),
    (Frame(Opcode.VM, pack_s16(92, 1, 0)), "01 08 00 05 5C 00 01 00 00 00 6B 5C"),
    (Frame(Opcode.PR, pack_s16(-120, 900, 0)), "01 08 00 03 78 80 84 03 00 00 8B 5C"),
    (Frame(Opcode.SP, pack_u16(200, 450, 450)), "01 08 00 02 C8 00 C2 01 C2 01 59 5C"),
    (Frame(Opcode.AC, pack_u16(300, 300, 300)), "01 08 00 01 2C 01 2C 01 2C 01 91 5C"),
    (Frame(Opcode.CONF_TM, bytes([2])), "01 03 00 12 02 18 5C"),
    (
        Frame(Opcode.CONF_SN, firing_order(15, range(16))),
        "01 13 00 0F 0F 00 01 02 03 04 05 06 07 08 09 0A 0B 0C 0D 0E 0F AA 5C",
    ),
    (
        Frame(Opcode.CONF_IR, firing_order(0, [0, 1, 15])),
        "01 13 00 0E 00 00 01 0F FF 00 00 00 00 00 00 00 00 00 00 00 00 31 5C",
    ),
    (Frame(Opcode.CT, bytes.fromhex("FFFFFFFFFF0000")), "01 09 00 06 FF FF FF FF FF 00 00 0B 5C"),
    (Frame(Opcode.CT, bytes.fromhex("03800100020000")), "01 09 00 06 03 80 01 00 02 00 00 96 5C"),
    (Frame(Opcode.NAK), "01 02 00 08 0B 5C"),
]
FRAMES = st.builds(Frame, st.integers(0, 255), st.binary(max_size=MAX_LENGTH - 2))


@pytest.mark.parametrize(("frame", "text"), EXAMPLES)
def test_example_frames_both_ways(frame, text):
    assert frame.encode() == bytes.fromhex(text)
    assert FrameParser().feed(bytes.fromhex(text)) == [frame]


def test_numbers_are_sign_and_magnitude():
    assert pack_s16(300, -300) == bytes.fromhex("2C 01 2C 81")
    assert unpack_s16(bytes.fromhex("FF FF FF 7F 00 80")) == (-32767, 32767, 0)


@pytest.mark.parametrize("value", [32768, -32768])
def test_a_number_too_large_is_refused_rather_than_changing_sign(value):
    with pytest.raises(ValueError, match="32767"):
        pack_s16(value)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(FRAMES, max_size=5), st.integers(1, 600))
def test_split_and_merged_reads_give_the_same_frames(frames, size):
    stream, parser = b"".join(frame.encode() for frame in frames), FrameParser()
    pieces = [stream[i : i + size] for i in range(0, len(stream), size)]
    assert [frame for piece in pieces for frame in parser.feed(piece)] == frames
    assert not parser.unread


def test_a_bad_checksum_is_reported_and_the_next_frame_is_read():
    stream = bytes.fromhex("01 02 00 07 0B 5C") + Frame(Opcode.ST).encode()
    assert FrameParser().feed(stream) == [None, Frame(Opcode.ST)]


def test_a_frame_inside_a_cut_off_one_is_found():
    cut = Frame(Opcode.VM, bytes(6)).encode()[:5]
    assert FrameParser().feed(cut + 2 * Frame(Opcode.GS).encode()) == 2 * [Frame(Opcode.GS)]


def test_fuzzed_streams_never_crash_the_parser_nor_fill_it_nor_deafen_it():
    rng, parser, probe = random.Random(1), FrameParser(), Frame(Opcode.GS, b"probe")
    for _ in range(3000):
        data = bytearray(b"".join(frame.encode() for frame, _ in rng.sample(EXAMPLES, 3)))
        for _ in range(rng.randrange(6)):
            at = rng.randrange(len(data) + 1)
            noise = rng.choice(
                [rng.randbytes(rng.randrange(40)), b"\x01", b"\x5c", b"\x01\xff\x00"]
            )
            data[at : at + rng.randrange(4)] = noise
        held = bytes(parser.unread)
        assert all(frame.encode() in held + data for frame in parser.feed(data) if frame)
        assert len(parser.unread) < MAX_LENGTH + 4
        if rng.random() < 0.1:
            assert parser.feed(bytes(MAX_LENGTH + 4) + probe.encode())[-1] == probe
