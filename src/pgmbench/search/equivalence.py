"""Chickering's (2002) moves between equivalence classes, made on the CPDAG.

Both moves on a pair X, Y are fixed by a clique S of Y's undirected neighbours, which act as further
parents of Y. With NA the neighbours that are adjacent to X:

- Insert X -> Y needs NA within S, and S on every semi-directed path from Y to X.
- Delete X -> Y or X - Y needs S within NA.
"""

import numpy as np

from pgmbench.arrays import Bools, Floats, Ints, Words
from pgmbench.graphs.cpdag import cpdag
from pgmbench.graphs.paths import no_paths, paths_along, reaches
from pgmbench.jit import compiled, kernel
from pgmbench.search.moves import TIE
from pgmbench.sets import contains, members, minus, nobody, picked, plus, row_members, with_member
from pgmbench.stats.scores import Scorer, family_score, gain, gain_limit
from pgmbench.structs import struct


@struct
class Class:
    scorer: Scorer
    columns: Ints  # the variable of the data that each node stands for, rising
    max_parents: int
    arc_cost: float  # from the prior on graphs
    marks: Bools
    adjacent: Bools
    paths: Words


@compiled
def empty_class(scorer: Scorer, columns: Ints, max_parents: int, arc_cost: float) -> Class:
    marks = np.zeros((len(columns), len(columns)), np.bool_)
    return Class(scorer, columns, max_parents, arc_cost, marks, marks.copy(), no_paths(len(marks)))


@compiled
def around(state: Class, node: int) -> tuple[Ints, Ints]:
    """A node's parents, and its undirected neighbours."""
    parents, neighbours = nobody(), nobody()
    for other in members(state.adjacent[node]):
        if not state.marks[node, other]:
            parents = plus(parents, other)
        elif state.marks[other, node]:
            neighbours = plus(neighbours, other)
    return parents, neighbours


@compiled
def _cliques(adjacent: Bools, nodes: Ints) -> list[Ints]:
    cliques = [nobody()]
    for node in nodes:
        for place in range(len(cliques)):
            if _adjacent_among(adjacent, node, cliques[place]) == len(cliques[place]):
                cliques.append(plus(cliques[place], node))
    return cliques


@kernel
def _adjacent_among(adjacent: Bools, node: int, others: Ints) -> int:
    count = 0
    for other in others:
        count += adjacent[other, node]
    return count


@compiled
def _score(state: Class, head: int, parents: Ints, clique: Ints) -> float:
    for node in clique:
        parents = with_member(parents, node)
    return family_score(state.scorer, state.columns[head], picked(state.columns, parents))


@compiled
def rate_insertions(state: Class, head: int, tails: Ints, gains: Floats) -> None:
    """For each tail, what its best insertion gains if no path is in the way; 0 if it loses."""
    for tail in tails:
        gains[tail] = 0
    parents, neighbours = around(state, head)
    common = np.array([_adjacent_among(state.adjacent, tail, neighbours) for tail in tails])
    for clique in _cliques(state.adjacent, neighbours):
        if len(parents) + len(clique) < state.max_parents:
            _score(state, head, parents, clique)
            _rate(state, head, clique, tails, common, gains)


@kernel
def _rate(state: Class, head: int, clique: Ints, tails: Ints, common: Ints, gains: Floats) -> None:
    for place, tail in enumerate(tails):
        if tail != head and not state.adjacent[head, tail] and _both_vary(state, tail, head):
            if _adjacent_among(state.adjacent, tail, clique) == common[place]:
                if gain_limit(state.scorer, state.columns[tail]) - state.arc_cost > gains[tail]:
                    more = gain(state.scorer, state.columns[tail]) - state.arc_cost
                    gains[tail] = max(gains[tail], more)


@kernel
def _both_vary(state: Class, tail: int, head: int) -> bool:
    """BDeu would join columns that never vary into cliques whose subsets cannot be listed."""
    entropy = state.scorer.likelihood.entropy
    return entropy[state.columns[tail]] > 0 and entropy[state.columns[head]] > 0


@compiled
def best_insertion(state: Class, tail: int, head: int, least: float) -> tuple[float, Ints]:
    """The valid one's gain and clique, if it gains more than `least`."""
    parents, neighbours = around(state, head)
    common, best = _adjacent_among(state.adjacent, tail, neighbours), nobody()
    for clique in _cliques(state.adjacent, neighbours):
        fits = len(parents) + len(clique) < state.max_parents
        if fits and _adjacent_among(state.adjacent, tail, clique) == common:
            _score(state, head, parents, clique)
            more = gain(state.scorer, state.columns[tail]) - state.arc_cost
            if more > least + TIE and not _has_open_path(state, head, tail, clique):
                least, best = more, clique
    return least, best


@compiled
def _has_open_path(state: Class, start: int, end: int, blocked: Ints) -> bool:
    """Along edges and arcs, but not against an arc. It is sought backwards: ancestors are few."""
    seen, waiting = np.zeros(len(state.marks), np.bool_), [end]
    for node in plus(blocked, end):
        seen[node] = True
    while waiting:
        node = waiting.pop()
        for other in members(state.adjacent[node]):
            if state.marks[other, node] and not seen[other]:
                if other == start:
                    return True
                seen[other] = True
                waiting.append(other)
    return False


@kernel
def is_descendant(state: Class, tail: int, head: int) -> bool:
    """Then no insertion is valid, which this tells at once."""
    return reaches(state.paths, head, tail)


@compiled
def best_deletion(state: Class, head: int) -> tuple[float, int, Ints]:
    """Its gain, tail and clique; a gain of 0 if there is none that gains."""
    parents, neighbours = around(state, head)
    most, best_tail, best = 0.0, 0, nobody()
    for clique in _cliques(state.adjacent, neighbours):
        for tails in (parents, neighbours):
            for tail in tails:
                if _adjacent_among(state.adjacent, tail, clique) == len(clique):
                    _score(state, head, minus(parents, tail), clique)
                    more = state.arc_cost - gain(state.scorer, state.columns[tail])
                    if more > most + TIE:
                        most, best_tail, best = more, tail, clique
    return most, best_tail, best


@compiled
def insert(state: Class, tail: int, head: int, clique: Ints) -> Bools:
    """Returns the nodes whose parents or undirected neighbours have changed."""
    marks = state.marks.copy()
    marks[tail, head] = True
    for node in clique:
        if not state.adjacent[node, tail]:
            marks[head, node] = False
    state.adjacent[tail, head] = state.adjacent[head, tail] = True
    return _complete(state, marks)


@compiled
def delete(state: Class, tail: int, head: int, clique: Ints) -> Bools:
    marks = state.marks.copy()
    for node in around(state, head)[1]:
        if state.adjacent[tail, node] and not contains(clique, node):
            marks[node, head] = False
            if marks[tail, node]:
                marks[node, tail] = False
    marks[tail, head] = marks[head, tail] = False
    state.adjacent[tail, head] = state.adjacent[head, tail] = False
    changed = _complete(state, marks)
    changed[tail] = changed[head] = True
    return changed


@compiled
def _complete(state: Class, marks: Bools) -> Bools:
    before, after = state.marks, cpdag(marks)
    state.marks, state.paths = after, paths_along(after)
    changed = np.zeros(len(after), np.bool_)
    for node, others in enumerate(row_members(state.adjacent)):
        for other in others:
            points_in = before[other, node], after[other, node]
            points_out = before[node, other], after[node, other]
            if points_in[0] != points_in[1] or (points_in[1] and points_out[0] != points_out[1]):
                changed[node] = True
    return changed
