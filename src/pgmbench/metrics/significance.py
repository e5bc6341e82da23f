"""Significance tests between methods that ran on the same data sets."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from pgmbench.arrays import Floats

LEVEL = 0.05


class PairedTest(NamedTuple):
    pairs: int
    mean: float  # of the differences
    p: float  # NaN when there is no test
    constant: bool  # every difference is the same and not zero, so that t is undefined

    @property
    def significant(self) -> bool:
        return self.p < LEVEL


def paired_t_test(differences: Floats) -> PairedTest:
    """The two-sided test that the differences have mean zero. NaNs are left out."""
    differences = differences[~np.isnan(differences)]
    pairs = len(differences)
    mean = float(differences.mean()) if pairs else math.nan
    if pairs < 2:
        return PairedTest(pairs, mean, math.nan, False)
    if np.ptp(differences) <= 1e-10:  # equal scores, summed in different orders, differ by less
        return PairedTest(pairs, mean, math.nan, abs(mean) > 1e-10)
    t = mean / (differences.std(ddof=1) / math.sqrt(pairs))
    return PairedTest(pairs, mean, float(2 * special.stdtr(pairs - 1, -abs(t))), False)


def confidence_radius(sd: Floats, runs: Floats) -> Floats:
    """Half the width of Student's 95% interval for a mean."""
    return np.asarray(special.stdtrit(runs - 1, 1 - LEVEL / 2) * sd / np.sqrt(runs))
