"""The queue, and the memories."""

import pytest

from hardware.bench import Unit, number

pytestmark = pytest.mark.slow


def test_the_queue_holds_32_entries_and_keeps_their_order():
    queue = Unit("cross_fifo")
    entries = [queue.random.getrandbits(64) for _ in range(500)]
    beats = [{"in_data": entry} for entry in entries]
    queue.through(beats[:32], 0)
    assert not queue["in_ready"]
    assert queue.through(beats[32:], len(entries)) == entries
    assert not queue["out_valid"]


def test_seeds_are_written_by_word_and_read_whole_until_they_are_cleared():
    nodes = 37
    memory = Unit("cross_seed_memory", L=24, NODES=nodes)
    seeds = [[memory.random.getrandbits(64) for _ in range(3)] for _ in range(nodes)]
    for node, seed in enumerate(seeds):
        for word, data in enumerate(seed):
            memory.set(write=1, write_node=node, write_word=word, write_data=data)
            memory.tick()
    memory.set(write=0)

    def read(node):
        memory.set(read_node=node)
        memory.tick()
        return memory["seed"]

    assert list(map(read, range(nodes))) == [number(seed, 64) for seed in seeds]
    memory.set(clear=1)
    memory.tick(nodes + 2)
    memory.set(clear=0)
    assert not any(map(read, range(nodes)))
