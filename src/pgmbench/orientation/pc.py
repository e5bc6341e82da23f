"""PC-stable (Colombo and Maathuis, 2014), which finds its V-structures along with its skeleton."""

import numpy as np

from pgmbench.arrays import Bools, Floats, Ints
from pgmbench.data.table import Table
from pgmbench.graphs.cpdag import propagate
from pgmbench.graphs.triples import unshielded_triples, with_colliders
from pgmbench.jit import compiled, kernel
from pgmbench.sets import contains, first_subset, members, next_subset, nobody, plus
from pgmbench.stats.gtest import GTest, condition, dependent, exact_p_value, g_test
from pgmbench.stats.separation import marginal_p_values


def pc(table: Table, *, alpha: float = 0.05, max_conditioning: int | None = None) -> Bools:
    """PC-stable: thin out the complete graph with tests on ever larger sets of neighbours."""
    test = g_test(table, alpha, max_conditioning)
    adjacent = marginal_p_values(test, len(table.names)) < 1
    triples, p = _thin_out(test, adjacent)
    surest_first = np.argsort(p, kind="stable")[: np.count_nonzero(p <= 1)]
    return propagate(with_colliders(adjacent, triples[surest_first]))


@compiled
def _thin_out(test: GTest, adjacent: Bools) -> tuple[Ints, Floats]:
    """Make `adjacent` the skeleton. Return its unshielded triples, and each one's `_doubt`."""
    separators = [nobody()]
    separator_of = np.zeros(adjacent.shape, np.int32)
    for size in range(1, test.max_conditioning + 1):
        before = adjacent.copy()  # a level's tests must not depend on its own removals
        any_tested = False
        for target in range(len(adjacent)):
            pool = members(before[target])
            if len(pool) > size:
                any_tested = True
                _separate(test, target, pool, size, before, adjacent, separators, separator_of)
        if not any_tested:
            break
    triples = unshielded_triples(adjacent, adjacent)
    doubts = np.empty(len(triples))
    for row in range(len(triples)):
        first, centre, second = triples[row, 0], triples[row, 1], triples[row, 2]
        doubts[row] = _doubt(test, first, centre, second, separators[separator_of[first, second]])
    return triples, doubts


@compiled
def _separate(
    test: GTest,
    target: int,
    pool: Ints,
    size: int,
    before: Bools,
    adjacent: Bools,
    separators: list[Ints],
    separator_of: np.ndarray,
) -> None:
    """Remove the target's edges that some `size` members of the pool separate."""
    live = members(adjacent[target])
    left, given = len(live), first_subset(pool, size, nobody())
    while left:
        condition(test, target, given)
        tested, left = left, 0
        for other in live[:tested]:
            skipped = contains(given, other) or (other < target and _all_in(before, other, given))
            if skipped or dependent(test, other):
                live[left] = other
                left += 1
            else:
                adjacent[target, other] = adjacent[other, target] = False
                separator_of[target, other] = separator_of[other, target] = len(separators)
                separators.append(given.copy())
        if not next_subset(pool, size, given):
            break


@kernel
def _all_in(pools: Bools, node: int, given: Ints) -> bool:
    """If so, that node has made the same test."""
    for variable in given:
        if not pools[node, variable]:
            return False
    return True


@compiled
def _doubt(test: GTest, first: int, centre: int, second: int, separator: Ints) -> float:
    """Infinite for no collider. Conflicting colliders yield to the one with the least p."""
    if contains(separator, centre):
        return np.inf
    if len(separator) >= test.max_conditioning:
        return 1.0
    condition(test, first, plus(separator, centre))
    return exact_p_value(test, second)
