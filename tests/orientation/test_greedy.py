from itertools import combinations

import numpy as np
import oracles
import pandas as pd
import pytest

import pgmbench
from pgmbench.graphs.cpdag import propagate


def plain_greedy(data, adjacent):
    near = [set(np.flatnonzero(row)) for row in adjacent]
    accepted = []
    for x in range(len(near)):
        for y, z in combinations(sorted(near[x]), 2):
            first, second = near[y] - {x}, near[z] - {x}
            pool = first if len(first) < len(second) else second
            p = [] if adjacent[y, z] else [data.p(y, z, (x, *s)) for s in oracles.subsets(pool)]
            if p and max(p) <= 0.05:
                accepted.append((max(p[1:], default=0), y, x, z))
    marks = adjacent.copy()
    for _, y, x, z in sorted(accepted, key=lambda triple: triple[0]):
        trial = marks.copy()
        trial[x, y] = trial[x, z] = False
        if marks[y, x] and marks[z, x] and oracles.is_acyclic(trial):
            marks = trial
    return propagate(marks)


@pytest.mark.parametrize("seed", range(10))
def test_applies_the_surest_colliders_first(seed):
    frame, dag = oracles.random_data(seed, 10, 600, density=0.3)
    learned = pgmbench.orient(frame, oracles.as_graph(dag), "greedy", pool="thesis")
    assert (learned.marks == plain_greedy(oracles.Statistics(frame), dag | dag.T)).all()


def test_finds_a_collider_and_leaves_a_chain():
    random = np.random.default_rng(0)
    a, c, noise = random.random((3, 2000)) < [[0.5], [0.5], [0.1]]
    skeleton = pgmbench.Graph(["a", "b", "c"], edges=[("a", "b"), ("b", "c")])
    collider = pd.DataFrame({"c": c, "b": a | c, "a": a, "unused": noise})
    assert set(pgmbench.orient(collider, skeleton).arcs) == {("a", "b"), ("c", "b")}
    chain = pd.DataFrame({"a": a, "b": a ^ noise, "c": (a ^ noise) & c})
    assert pgmbench.orient(chain, skeleton) == skeleton
