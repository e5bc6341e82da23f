"""Maximum log-likelihoods from counts: what BIC and the G-test are made of.

Sums of n ln n are taken in fixed point. Integer addition is associative, so a result does not
depend on the order of states or variables, and ties are exact on every machine.
"""

import math
from functools import lru_cache

import numpy as np

from pgmbench.arrays import Counts, Floats, Ints
from pgmbench.jit import compiled, kernel
from pgmbench.stats.counting import Counter, count, group
from pgmbench.structs import struct


@struct
class Likelihood:
    counter: Counter
    n_log_n: Ints  # for each count, in units
    unit: float
    entropy: Floats  # of each variable, times the rows: all that it can tell about another


@lru_cache(maxsize=4)
def n_log_n_table(rows: int) -> tuple[Ints, float]:
    """n ln n for n up to `rows`, and the finest unit in which sums of it cannot overflow."""
    unit = 2.0 ** (math.ceil(math.log2(rows * math.log(rows) + 1)) - 61)
    return _tabulate(rows, unit), unit


@compiled
def _tabulate(rows: int, unit: float) -> Ints:
    table = np.zeros(rows + 1, np.int64)
    for n in range(2, rows + 1):
        table[n] = np.int64(n * math.log(n) / unit)
    return table


@compiled
def new_likelihood(counter: Counter, n_log_n: Ints, unit: float) -> Likelihood:
    entropy = np.empty(len(counter.arity))
    for variable in range(len(entropy)):
        sizes = counter.state_size[counter.first_state[variable] :]
        entropy[variable] = unit * (n_log_n[-1] - _total(n_log_n, sizes, counter.arity[variable]))
    return Likelihood(counter, n_log_n, unit, entropy)


@kernel
def _total(n_log_n: Ints, counts: Counts, size: int) -> int:
    total = 0
    for place in range(size):
        total += n_log_n[counts[place]]
    return total


@kernel
def fit(likelihood: Likelihood) -> int:
    """The log-likelihood of the chosen target on its given variables, in units."""
    counter, n_log_n = likelihood.counter, likelihood.n_log_n
    group(counter)
    within_cells = _total(n_log_n, counter.cell_size, counter.cells)
    return within_cells - _total(n_log_n, counter.stratum_size, counter.strata)


@kernel
def fit_with(likelihood: Likelihood, variable: int) -> int:
    """The same with one more given variable. The rows must be grouped."""
    counter = likelihood.counter
    count(counter, variable)
    arity, n_log_n = counter.arity[variable], likelihood.n_log_n
    within_cells = _total(n_log_n, counter.joint, counter.cells * arity)
    return within_cells - _total(n_log_n, counter.margin, counter.strata * arity)
