"""Vectors to and from words, and words to and from packets."""

import pytest

from cross.model import pack
from hardware.bench import Unit, chunks, number, words

pytestmark = pytest.mark.slow

# The last beat is half full and spans two words; the vector ends on a word's last bit.
SHAPES = [(7, 43, 2), (509, 64, 1)]


@pytest.mark.parametrize(("q", "length", "lanes"), SHAPES)
def test_the_packer_pads_each_vector_with_zeros(q, length, lanes):
    bits = q.bit_length()
    packer = Unit("cross_packer", B=bits, LENGTH=length, LANES=lanes)
    vectors = [packer.random.choices(range(q), k=length) for _ in range(20)]
    junk = [q] * (-length % lanes)
    beats = [{"in_data": number(beat, bits)} for v in vectors for beat in chunks(v + junk, lanes)]
    expected = [word for vector in vectors for word in words(pack(vector, bits))]
    assert packer.through(beats, len(expected)) == expected


@pytest.mark.parametrize(("q", "length", "lanes"), SHAPES)
def test_the_unpacker_notes_each_unreduced_element_and_each_padding_bit(q, length, lanes):
    unpacker, bits = Unit("cross_unpacker", Q=q, LENGTH=length, LANES=lanes), q.bit_length()

    def unpack(value):
        data = value.to_bytes(-(-length * bits // 8), "little")
        got = unpacker.through([{"in_data": word} for word in words(data)], -(-length // lanes))
        return number(got, lanes * bits)

    for _ in range(10):
        value = number(unpacker.random.choices([0, 1, q - 2, q - 1], k=length), bits)
        assert unpack(value) == value
    assert not unpacker["malformed"]

    faults = [q << bits * i for i in (0, 1, length // 2, length - 1)]
    faults += [1 << length * bits + i for i in range(-length * bits % 8)]
    for fault in faults:
        unpack(fault)
        unpack(0)
        assert unpacker["malformed"]
        unpacker.clear()
        assert not unpacker["malformed"]


def test_the_writer_fills_every_beat_but_the_last():
    writer, beats, expected = Unit("cross_packet_writer"), [], []
    for length in range(1, 70):
        packet = writer.random.randbytes(length)
        for size, into in ((writer.random.randint(1, 8), beats), (8, expected)):
            pieces = chunks(packet, size)
            into += [(words(p)[0], len(p), i == len(pieces) - 1) for i, p in enumerate(pieces)]
    beats = [dict(zip(["in_data", "in_bytes", "in_last"], beat, strict=True)) for beat in beats]
    ports = ["out_data", "out_bytes", "out_last"]
    assert writer.stream({"in": beats}, {"out": (len(expected), ports)})["out"] == expected
    assert writer["idle"]


@pytest.mark.parametrize("want", range(1, 9))
def test_the_reader_cuts_packets_of_any_length(want):
    reader, beats, expected = Unit("cross_packet_reader"), [], []
    reader.set(want=want, close=1)
    assert not reader["in_ready"]
    reader.set(enable=1)
    for length in range(40):
        packet = reader.random.randbytes(length)
        full = chunks(packet, 8) or [b""]
        beats += [
            {"in_data": words(p.ljust(8, b"\xff"))[0], "in_bytes": len(p), "in_last": 0}
            for p in full
        ]
        beats[-1]["in_last"] = 1
        pieces = chunks(packet, want) or [b""]
        expected += [
            (int.from_bytes(p, "little"), len(p), i == len(pieces) - 1)
            for i, p in enumerate(pieces)
        ]
    ports = ["out_data", "out_bytes", "out_last"]
    assert reader.stream({"in": beats}, {"out": (len(expected), ports)})["out"] == expected
