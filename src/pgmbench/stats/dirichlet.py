"""Sums of ln Gamma(prior + n) - ln Gamma(prior), of which Dirichlet scores are made.

They are taken in fixed point, as likelihoods are. Few priors and counts occur, so terms are cached.
"""

import math

import numpy as np

from pgmbench.arrays import Counts, Floats
from pgmbench.jit import compiled, kernel
from pgmbench.stats.cache import mix
from pgmbench.structs import struct

MOST_SLOTS = 1 << 15


@struct
class Terms:
    slots: Floats  # rows of (prior, count, term in units)
    unit: float


@compiled
def new_terms(rows: int, variables: int) -> Terms:
    slots = 1
    while slots < min(512 * variables, MOST_SLOTS):
        slots *= 2
    # A row of data adds at most |ln prior| < 1024 to a sum, which thus stays below 2^62 units.
    return Terms(np.zeros((slots, 3)), rows * 2.0**-52)


@kernel
def log_rising_total(terms: Terms, counts: Counts, size: int, prior: float) -> int:
    """The sum over `counts[:size]`, in units."""
    slots, total = terms.slots, 0
    offset, mask = mix(np.float64(prior).view(np.uint64)), np.uint64(len(slots) - 1)
    for place in range(size):
        count = counts[place]
        slot = (offset + count) & mask
        if slots[slot, 0] != prior or slots[slot, 1] != count:
            term = (math.lgamma(prior + count) - math.lgamma(prior)) / terms.unit
            slots[slot, 0], slots[slot, 1], slots[slot, 2] = prior, count, np.rint(term)
        total += int(slots[slot, 2])
    return total
