"""From a learner's local sets to a skeleton (Zhao 2019, Algorithm 1, lines 2 to 9)."""

from collections.abc import Callable
from dataclasses import replace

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
    """Correct the sets. Blankets then yield neighbours, which are corrected in their turn."""
    first = _correct(table, sets, correction)
    if not sets.are_blankets:
        return replace(first, blankets=sets.known_blankets)
    blankets = first.adjacent
    neighbours = neighbours_from_blankets(g_test(table, alpha, max_conditioning), blankets)
    second = _correct(table, LocalSets(neighbours, blankets, are_blankets=False), correction)
    largest = max(first.largest_correction, second.largest_correction)
    seconds = first.judging_seconds + second.judging_seconds
    return Skeleton(second.adjacent, blankets, largest, seconds)


def _correct(table: Table, sets: LocalSets, correction: Correction) -> Skeleton:
    """All pairs are judged on the uncorrected sets, and updated together."""
    started = work_seconds()
    pairs = asymmetric_pairs(sets.members)
    verdicts = correction(table, sets, pairs)
    symmetric = sets.members.copy()
    symmetric[pairs[:, 0], pairs[:, 1]] = symmetric[pairs[:, 1], pairs[:, 0]] = verdicts.keep
    return Skeleton(symmetric, None, verdicts.largest, work_seconds() - started)
