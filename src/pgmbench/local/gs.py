"""Grow-Shrink (Margaritis and Thrun, 1999)."""

import numpy as np

from pgmbench.arrays import Bools, Ints
from pgmbench.data.table import Table
from pgmbench.jit import compiled
from pgmbench.local.structures import LocalSets
from pgmbench.sets import contains, minus, nobody, plus
from pgmbench.stats.gtest import GTest, condition, dependent, g_test


def gs(table: Table, *, alpha: float = 0.05, max_conditioning: int | None = None) -> LocalSets:
    """Grow-Shrink: build each Markov blanket from the first dependent variables found."""
    blankets = _blankets(g_test(table, alpha, max_conditioning), len(table.names))
    return LocalSets(blankets, candidates=blankets, are_blankets=True)


@compiled
def _blankets(test: GTest, variables: int) -> Bools:
    blankets = np.zeros((variables, variables), np.bool_)
    for target in range(variables):
        for member in _shrink(test, target, _grow(test, target, variables)):
            blankets[target, member] = True
    return blankets


@compiled
def _grow(test: GTest, target: int, variables: int) -> Ints:
    """Add the first variable dependent given the blanket, and start over, until none is."""
    blanket = nobody()
    while len(blanket) <= test.max_conditioning:
        condition(test, target, blanket)
        for variable in range(variables):
            if variable != target and not contains(blanket, variable) and dependent(test, variable):
                blanket = plus(blanket, variable)
                break
        else:
            break
    return blanket


@compiled
def _shrink(test: GTest, target: int, blanket: Ints) -> Ints:
    """Drop the first member independent given the others, and start over, until none is."""
    place = 0
    while place < len(blanket):
        others = minus(blanket, blanket[place])
        condition(test, target, others)
        if dependent(test, blanket[place]):
            place += 1
        else:
            blanket, place = others, 0
    return blanket
