from itertools import combinations, permutations

import numpy as np
import oracles
import pytest

import pgmbench


def plain_skeleton(data, nodes):
    adjacent = ~np.eye(nodes, dtype=bool)
    for size in range(nodes):
        before = adjacent.copy()
        for x, y in permutations(range(nodes), 2):
            pool = set(np.flatnonzero(before[x])) - {y}
            if adjacent[x, y] and any(data.p(x, y, s) > 0.05 for s in combinations(pool, size)):
                adjacent[x, y] = adjacent[y, x] = False
    return adjacent


@pytest.mark.parametrize("seed", range(5))
def test_the_skeleton_is_pc_stables_in_any_column_order(seed):
    frame, _ = oracles.random_data(seed, 9, 800, density=0.45)
    expected = plain_skeleton(oracles.Statistics(frame), 9)
    for columns in (frame, frame.iloc[:, ::-1]):
        marks = pgmbench.learn(columns, "pc").over(list(frame)).marks
        assert ((marks | marks.T) == expected).all()
