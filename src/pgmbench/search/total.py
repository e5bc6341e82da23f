"""Scores over all the variables: of a whole graph, and of every single arc."""

import numpy as np

from pgmbench.arrays import Bools
from pgmbench.graphs.triples import parents_of
from pgmbench.jit import compiled
from pgmbench.sets import members, nobody
from pgmbench.stats.scores import Scorer, family_score, gain, gain_limit, is_equivalent


@compiled
def total_score(scorer: Scorer, dag: Bools) -> float:
    parents = parents_of(dag)
    total = 0.0
    for child in range(len(dag)):
        total += family_score(scorer, child, members(parents[child]))
    return total


@compiled
def gaining_pairs(scorer: Scorer, variables: int, least: float) -> Bools:
    """The pairs in which one, as the other's only parent, gains more than `least`."""
    pairs = np.zeros((variables, variables), np.bool_)
    for child in range(variables):
        family_score(scorer, child, nobody())
        for parent in range(child if is_equivalent(scorer) else variables):
            if parent != child and gain_limit(scorer, parent) > least:
                if gain(scorer, parent) > least:
                    pairs[child, parent] = pairs[parent, child] = True
    return pairs
