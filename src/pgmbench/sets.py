"""Sets of variables in compiled code: arrays of indices, or rows of a boolean matrix."""

import numpy as np

from pgmbench.arrays import Bools, Floats, Ints
from pgmbench.jit import compiled, kernel


@compiled
def members(row: Bools) -> Ints:
    """The indices at which a row is true, rising."""
    size = 0
    for index in range(len(row)):
        size += row[index]
    found = np.empty(size, np.int64)
    index = 0
    for place in range(size):
        while index + 16 <= len(row) and not _any_of_16(row, index):
            index += 16
        while not row[index]:
            index += 1
        found[place] = index
        index += 1
    return found


@kernel
def _any_of_16(row: Bools, start: int) -> bool:
    found = False
    for offset in range(16):
        found |= row[np.uint64(start + offset)]
    return found


@compiled
def row_members(matrix: Bools) -> list[Ints]:
    return [members(matrix[row]) for row in range(len(matrix))]


@compiled
def nobody() -> Ints:
    return np.empty(0, np.int64)


@compiled
def plus(items: Ints, last: int) -> Ints:
    longer = np.empty(len(items) + 1, np.int64)
    for place in range(len(items)):
        longer[place] = items[place]
    longer[-1] = last
    return longer


@compiled
def with_member(items: Ints, new: int) -> Ints:
    """Rising items, with one more in its place."""
    longer, place = plus(items, new), len(items)
    while place and longer[place - 1] > new:
        longer[place - 1], longer[place] = new, longer[place - 1]
        place -= 1
    return longer


@compiled
def picked(items: Ints, places: Ints) -> Ints:
    """`items[places]`, which takes Numba seconds to compile."""
    found = np.empty(len(places), np.int64)
    for index, place in enumerate(places):
        found[index] = items[place]
    return found


@compiled
def minus(items: Ints, unwanted: int) -> Ints:
    """The items in their order, without one that may or may not be among them."""
    kept = np.empty(len(items), np.int64)
    size = 0
    for item in items:
        if item != unwanted:
            kept[size] = item
            size += 1
    return kept[:size]


@kernel
def contains(items: Ints, wanted: int) -> bool:
    found = False
    for item in items:
        found |= item == wanted
    return found


@compiled
def smaller(first: Ints, second: Ints) -> Ints:
    """The set with fewer members; the second on a tie."""
    return first if len(first) < len(second) else second


@compiled
def first_subset(pool: Ints, size: int, always: Ints) -> Ints:
    """Start a walk over the subsets of `pool` of one size, each followed by `always`."""
    subset = np.empty(size + len(always), np.int64)
    for place in range(len(subset)):
        subset[place] = pool[place] if place < size else always[place - size]
    return subset


@kernel
def next_subset(pool: Ints, size: int, subset: Ints) -> bool:
    """Step `subset` on in place. False when it was the last."""
    place = size - 1
    while place >= 0 and subset[place] == pool[len(pool) - size + place]:
        place -= 1
    if place < 0:
        return False
    source = place
    while pool[source] != subset[place]:
        source += 1
    for step in range(size - place):
        subset[place + step] = pool[source + 1 + step]
    return True


@compiled
def ranked(items: Ints, keys: Floats) -> Ints:
    """The items by rising `keys[item]`; ties keep their order. For sets of modest size."""
    result = np.empty(len(items), np.int64)
    for size, item in enumerate(items):
        place = size
        while place and keys[result[place - 1]] > keys[item]:
            result[place] = result[place - 1]
            place -= 1
        result[place] = item
    return result
