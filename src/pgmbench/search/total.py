"""The score of a whole graph."""

from pgmbench.arrays import Bools
from pgmbench.graphs.triples import parents_of
from pgmbench.jit import compiled
from pgmbench.sets import members
from pgmbench.stats.scores import Scorer, family_score


@compiled
def total_score(scorer: Scorer, dag: Bools) -> float:
    parents = parents_of(dag)
    total = 0.0
    for child in range(len(dag)):
        total += family_score(scorer, child, members(parents[child]))
    return total
