"""Which nodes have a directed path to which: one bitset of ancestors for each node.

A node counts as its own ancestor.
"""

import numpy as np

from pgmbench.arrays import Bools, Words
from pgmbench.jit import compiled, kernel
from pgmbench.sets import members


@compiled
def no_paths(nodes: int) -> Words:
    paths = np.zeros((nodes, (nodes + 63) // 64), np.uint64)
    for node in range(nodes):
        paths[node, node // 64] = np.uint64(1) << np.uint64(node % 64)
    return paths


@kernel
def reaches(paths: Words, start: int, end: int) -> bool:
    return bool((paths[end, start >> 6] >> np.uint64(start & 63)) & np.uint64(1))


@kernel
def inherit(paths: Words, tail: int, head: int) -> None:
    """Give `head` the ancestors of `tail`."""
    for word in range(paths.shape[1]):
        paths[head, word] |= paths[tail, word]


@kernel
def add_path(paths: Words, tail: int, head: int) -> None:
    """Record a new arc, which may close a cycle."""
    if not reaches(paths, tail, head):
        for node in range(len(paths)):
            if reaches(paths, head, node):
                inherit(paths, tail, node)


@compiled
def paths_along(marks: Bools) -> Words:
    """The paths along a graph's arcs; its undirected edges play no part."""
    paths = no_paths(len(marks))
    for tail in range(len(marks)):
        for head in members(marks[tail]):
            if not marks[head, tail]:
                add_path(paths, tail, head)
    return paths
