"""Tests in bulk: of every pair by itself, and of one pair on every subset of a pool."""

import numpy as np

from pgmbench.arrays import Floats, Ints
from pgmbench.jit import compiled
from pgmbench.sets import first_subset, next_subset, nobody
from pgmbench.stats.gtest import GTest, condition, dependent, p_value


@compiled
def marginal_p_values(test: GTest, variables: int) -> Floats:
    """`p_value` for each pair, given nothing; 1 for a variable with itself."""
    p = np.empty((variables, variables))
    for first in range(variables):
        condition(test, first, nobody())
        p[first, first] = 1
        for second in range(first + 1, variables):
            p[first, second] = p[second, first] = p_value(test, second)
    return p


@compiled
def largest_p(test: GTest, x: int, y: int, pool: Ints, size: int, always: Ints) -> float:
    """The largest p given `always` and `size` members of the pool; 1 at any independence."""
    largest = 0.0
    given = first_subset(pool, size, always)
    while True:
        condition(test, x, given)
        largest = max(largest, p_value(test, y))
        if largest == 1 or not next_subset(pool, size, given):
            return largest


@compiled
def survives(test: GTest, x: int, y: int, pool: Ints) -> bool:
    """Are x and y dependent given every subset of the pool, the empty one included?

    The order of the tests cannot change the answer. The largest go first because a pool too
    large to enumerate also leaves its test no power, which ends the matter at once.
    """
    always = nobody()
    for size in range(min(len(pool), test.max_conditioning), -1, -1):
        if largest_p(test, x, y, pool, size, always) == 1:
            return False
    return True


@compiled
def separating_set(test: GTest, x: int, y: int, pool: Ints) -> tuple[bool, Ints]:
    """Whether some subset of the pool makes x and y independent, and a smallest one."""
    for size in range(min(len(pool), test.max_conditioning) + 1):
        given = first_subset(pool, size, nobody())
        while True:
            condition(test, x, given)
            if not dependent(test, y):
                return True, given
            if not next_subset(pool, size, given):
                break
    return False, nobody()
