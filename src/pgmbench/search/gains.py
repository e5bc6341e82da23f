"""The state of a search: a DAG, and what adding or deleting each arc would gain.

A move changes one or two families, so only their rows of gains are scored again.
"""

import numpy as np

from pgmbench.arrays import Bools, Floats, Ints
from pgmbench.jit import compiled
from pgmbench.search.dag import Dag
from pgmbench.sets import minus
from pgmbench.stats.scores import Scorer, family_score, gain, gain_limit, is_equivalent
from pgmbench.structs import struct


@struct
class Search:
    scorer: Scorer
    columns: Ints  # the variable of the data that each node stands for, rising
    allowed: Bools  # symmetric: the pairs that may be joined
    max_parents: int
    dag: Dag
    gains: Floats  # [head, tail]: of deleting the arc if it is there, otherwise of adding it
    is_bound: Bools  # the gain is only a negative upper bound, as it will rarely be needed
    ceiling: Floats  # no legal addition to this head gains more


@compiled
def new_search(
    scorer: Scorer, columns: Ints, allowed: Bools, max_parents: int, start: Dag
) -> Search:
    nodes = len(columns)
    gains, is_bound = np.empty((nodes, nodes)), np.zeros((nodes, nodes), np.bool_)
    search = Search(scorer, columns, allowed, max_parents, start, gains, is_bound, np.empty(nodes))
    for head in range(nodes):
        rescore(search, head, head)
    return search


@compiled
def _parent_columns(search: Search, head: int) -> Ints:
    columns = np.empty(search.dag.in_degree[head], np.int64)
    for place in range(len(columns)):
        columns[place] = search.columns[search.dag.parents[head, place]]
    return columns


@compiled
def rescore(search: Search, head: int, fresh_rows: int) -> None:
    """Bring one row of gains up to date. It may borrow from the rows before `fresh_rows`."""
    scorer, dag, columns = search.scorer, search.dag, search.columns
    gains, is_bound, allowed = search.gains, search.is_bound, search.allowed[head]
    parents = _parent_columns(search, head)
    score = family_score(scorer, columns[head], parents)
    has_room = len(parents) < search.max_parents
    symmetric = is_equivalent(scorer) and len(parents) == 0
    for tail in range(len(columns)):
        if not (allowed[tail] and has_room) or dag.has_parent[head, tail]:
            gains[head, tail], is_bound[head, tail] = -np.inf, False
        elif symmetric and tail < fresh_rows and dag.in_degree[tail] == 0:
            gains[head, tail], is_bound[head, tail] = gains[tail, head], is_bound[tail, head]
        else:
            limit = gain_limit(scorer, columns[tail])
            is_bound[head, tail] = limit < 0
            gains[head, tail] = limit if limit < 0 else gain(scorer, columns[tail])
    for place in range(len(parents)):
        without = family_score(scorer, columns[head], minus(parents, parents[place]))
        gains[head, dag.parents[head, place]] = without - score
    search.ceiling[head] = np.inf


@compiled
def exact_gain(search: Search, tail: int, head: int) -> float:
    if search.is_bound[head, tail]:
        family_score(search.scorer, search.columns[head], _parent_columns(search, head))
        search.gains[head, tail] = gain(search.scorer, search.columns[tail])
        search.is_bound[head, tail] = False
    return search.gains[head, tail]
