"""The trees' shapes and covers, against the specification's recursive definition."""

import numpy as np
import pytest

from hardware.bench import Unit

pytestmark = pytest.mark.slow


def tree(t, flat):
    """The rounds below each node, and each node's children, in breadth-first order."""
    nodes, children = [range(t)], []
    for rounds in nodes:
        if len(rounds) == 1:
            parts = []
        elif flat:
            parts = np.array_split(rounds, 4 if len(rounds) == t else len(rounds))
        else:
            left = 1 << (len(rounds) - 1).bit_length() - 1
            parts = [rounds[:left], rounds[left:]]
        children.append(range(len(nodes), len(nodes) + len(parts)))
        nodes += parts
    return nodes, children


# 356 has four set bits, the most of any set; 147 has groups of two sizes.
@pytest.mark.parametrize(("t", "flat"), [(356, 0), (147, 1)])
def test_every_node_is_where_the_specification_puts_it(t, flat):
    shape, (nodes, children) = Unit("cross_tree_shape", T=t, FLAT=flat), tree(t, flat)
    inner = [node for node, below in enumerate(children) if below]
    for rank, node in enumerate(inner):
        shape.set(rank=rank)
        expected = (node, children[node][0], len(children[node]))
        assert (shape["inner"], shape["first_child"], shape["children"]) == expected
        for child in children[node]:
            shape.set(node=child)
            assert shape["last_child"] == (child == children[node][-1])
        assert shape["parent_rank"] == rank
    for node in set(range(len(nodes))) - set(inner):
        shape.set(round=nodes[node][0])
        assert shape["leaf"] == node


@pytest.mark.parametrize("answered", [1, 2, 98, 355, 356])
def test_the_cover_is_the_highest_seeded_nodes(answered):
    t = 356
    cover, (nodes, children) = Unit("cross_cover", T=t, FLAT=0), tree(t, flat=False)
    hidden = set(cover.random.sample(range(t), answered))
    for i in range(t):
        assert not cover["known"]
        cover.set(in_valid=1, in_seeded=i not in hidden)
        cover.tick()
        cover.set(in_valid=0)
        cover.tick(cover.random.choice([0, 0, 1]))
    cover.until("known")

    seeded = [hidden.isdisjoint(rounds) for rounds in nodes]
    parents = {child: node for node, below in enumerate(children) for child in below}
    for node, expected in enumerate(seeded):
        cover.set(node=node, second_node=len(nodes) - 1 - node)
        assert (cover["seeded"], cover["second_seeded"]) == (expected, seeded[-1 - node])
        assert cover["covered"] == (expected and not seeded[parents[node]])
