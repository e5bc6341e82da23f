"""Neighbours from Markov blankets, and Markov blankets from neighbours."""

import numpy as np

from pgmbench.arrays import Bools
from pgmbench.graphs.triples import two_steps
from pgmbench.jit import compiled
from pgmbench.sets import contains, members, minus, plus, smaller
from pgmbench.stats.gtest import GTest, condition, dependent
from pgmbench.stats.separation import separating_set, survives


@compiled
def neighbours_from_blankets(test: GTest, blankets: Bools) -> Bools:
    """Keep a member that survives the smaller of the two blankets, or is the only one.

    The two sides use different pools when the blankets are of one size, so they may disagree.
    """
    neighbours = np.zeros(blankets.shape, np.bool_)
    for target in range(len(blankets)):
        blanket = members(blankets[target])
        for member in blanket:
            own, other = minus(blanket, member), minus(members(blankets[member]), target)
            if len(own) == 0:
                neighbours[target, member] = True
            elif member < target and len(own) != len(other) and len(other):
                neighbours[target, member] = neighbours[member, target]  # the very same tests
            else:
                neighbours[target, member] = survives(test, target, member, smaller(own, other))
    return neighbours


@compiled
def blankets_from_neighbours(test: GTest, adjacent: Bools) -> Bools:
    """MMMB: add as spouses the pairs that a common neighbour makes dependent again."""
    blankets, near = adjacent.copy(), two_steps(adjacent, adjacent)
    for target in range(len(adjacent)):
        for other in members(near[target]):
            if not blankets[target, other] and _are_spouses(test, adjacent, target, other):
                blankets[target, other] = blankets[other, target] = True
    return blankets


@compiled
def _are_spouses(test: GTest, adjacent: Bools, target: int, other: int) -> bool:
    neighbours = members(adjacent[target])
    found, separator = separating_set(test, target, other, neighbours)
    if found and len(separator) < test.max_conditioning:
        for child in neighbours:
            if adjacent[other, child] and not contains(separator, child):
                condition(test, target, plus(separator, child))
                if dependent(test, other):
                    return True
    return False
