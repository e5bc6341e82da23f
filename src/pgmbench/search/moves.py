"""Adding, deleting and reversing an arc: finding the best such move, and making it."""

from typing import NamedTuple

import numpy as np

from pgmbench.arrays import Words
from pgmbench.graphs.paths import reaches
from pgmbench.jit import compiled, kernel
from pgmbench.search.dag import add_arc, arc_signature, can_reverse, delete_arc
from pgmbench.search.gains import Search, exact_gain, rescore

NO_MOVE, ADD, DELETE, REVERSE = range(4)

# Gains closer than this are tied: the square root of a double's precision.
TIE = 2.0**-26


class Move(NamedTuple):
    gain: float
    kind: int
    tail: int
    head: int


@compiled
def _beats(move: Move, best: Move) -> bool:
    """Ties go to additions, then deletions, then reversals; then to the earlier tail and head."""
    if move.gain > best.gain + TIE:
        return True
    if not move.gain >= best.gain - TIE:
        return False
    if move.kind != best.kind:
        return move.kind < best.kind
    return move.tail < best.tail or (move.tail == best.tail and move.head < best.head)


@kernel
def best_move(search: Search, least_gain: float, barred: Words) -> Move:
    """The best legal move that gains more than `least_gain` and leads to no barred signature."""
    best = Move(least_gain, NO_MOVE, 0, 0)
    dag, gains, ceiling = search.dag, search.gains, search.ceiling
    parents, in_degree = dag.parents, dag.in_degree
    for head in range(len(gains)):
        for place in range(in_degree[head]):
            tail = parents[head, place]
            deletion = Move(gains[head, tail], DELETE, tail, head)
            if _beats(deletion, best):
                best = _better(search, deletion, best, barred)
            reversal = Move(gains[head, tail] + gains[tail, head], REVERSE, tail, head)
            if _beats(reversal, best) and can_reverse(dag, tail, head):
                best = _better(search, reversal, best, barred)
    for head in range(len(gains)):
        if ceiling[head] >= best.gain - TIE:
            best = _best_addition(search, head, best, barred)
    return best


@kernel
def _best_addition(search: Search, head: int, best: Move, barred: Words) -> Move:
    gains, has_parent, paths = search.gains[head], search.dag.has_parent[head], search.dag.paths
    ceiling = -np.inf
    for tail in range(len(gains)):
        matters = gains[tail] > ceiling or gains[tail] >= best.gain - TIE
        if matters and not has_parent[tail] and not reaches(paths, head, tail):
            addition = Move(gains[tail], ADD, tail, head)
            if _beats(addition, best):
                best = _better(search, addition, best, barred)
            ceiling = max(ceiling, gains[tail])
    search.ceiling[head] = ceiling
    return best


@kernel
def _better(search: Search, move: Move, best: Move, barred: Words) -> Move:
    """Look closely at a move that seems to beat the best: its gain may be only a bound."""
    _, kind, tail, head = move
    gain = exact_gain(search, tail, head)
    signature = search.dag.signature ^ arc_signature(tail, head)
    if kind == REVERSE:
        gain += exact_gain(search, head, tail)
        signature ^= arc_signature(head, tail)
    for recent in barred:
        if recent == signature:
            return best
    move = Move(gain, kind, tail, head)
    return move if _beats(move, best) else best


@compiled
def make_move(search: Search, move: Move) -> None:
    _, kind, tail, head = move
    dag = search.dag
    if kind == ADD:
        add_arc(dag, tail, head)
    else:
        # The tail's ancestors may lose descendants, which can then become their parents.
        for node in range(len(search.ceiling)):
            if reaches(dag.paths, node, tail):
                search.ceiling[node] = np.inf
        delete_arc(dag, tail, head)
    if kind == REVERSE:
        add_arc(dag, head, tail)
        rescore(search, tail, 0)
    rescore(search, head, 0)
