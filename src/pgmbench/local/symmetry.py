"""From a learner's local sets to a skeleton (Zhao 2019, Algorithm 1, lines 2 to 9)."""

from collections.abc import Callable

import numpy as np

from pgmbench.arrays import Bools, Ints
from pgmbench.clock import work_seconds
from pgmbench.data.table import Table
from pgmbench.graphs.graph import marked
from pgmbench.local.conversion import neighbours_from_blankets
from pgmbench.local.structures import LocalSets, Skeleton, Verdicts
from pgmbench.stats.gtest import g_test

Correction = Callable[[Table, LocalSets, Ints], Verdicts]


def asymmetric_pairs(sets: Bools) -> Ints:
    """Rows (K, J) where K lists J but J does not list K."""
    listers, listed = marked(sets)
    return np.column_stack((listers, listed))[~sets[listed, listers]]


def build_skeleton(
    table: Table,
    sets: LocalSets,
    correction: Correction,
    alpha: float = 0.05,
    max_conditioning: int | None = None,
) -> Skeleton:
    """Correct the sets. Then correct the neighbours that blankets yield, or SLL's blankets."""
    first = _correct(table, sets, correction)
    if sets.are_blankets:
        blankets = first.adjacent
        neighbours = neighbours_from_blankets(g_test(table, alpha, max_conditioning), blankets)
        second = _correct(table, LocalSets(neighbours, blankets, are_blankets=False), correction)
        adjacent = second.adjacent
    elif sets.blankets is not None:
        adjacent = first.adjacent
        theirs = LocalSets(sets.blankets, sets.blankets, are_blankets=True, neighbours=adjacent)
        second = _correct(table, theirs, correction)
        blankets = second.adjacent | adjacent
    else:
        return first
    largest = max(first.largest_correction, second.largest_correction)
    return Skeleton(adjacent, blankets, largest, first.judging_seconds + second.judging_seconds)


def _correct(table: Table, sets: LocalSets, correction: Correction) -> Skeleton:
    """All pairs are judged on the uncorrected sets, and updated together."""
    started = work_seconds()
    pairs = asymmetric_pairs(sets.members)
    verdicts = correction(table, sets, pairs)
    symmetric = sets.members.copy()
    symmetric[pairs[:, 0], pairs[:, 1]] = symmetric[pairs[:, 1], pairs[:, 0]] = verdicts.keep
    return Skeleton(symmetric, None, verdicts.largest, work_seconds() - started)
