from functools import cache

import numpy as np
import oracles
import pytest

import pgmbench


def reference(frame, score, length, allowed=None, max_parents=99):
    nodes, statistics = frame.shape[1], oracles.Statistics(frame)
    total = cache(lambda raw: statistics.total(np.frombuffer(raw, bool).reshape(nodes, -1), score))
    allowed = ~np.eye(nodes, dtype=bool) if allowed is None else allowed
    empty = np.zeros((nodes, nodes), bool)
    return oracles.tabu_search(
        lambda dag: total(dag.tobytes()), empty, allowed, length, max_parents
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("score", ["bic", "bdeu", "k2"])
def test_hc_makes_the_moves_of_a_search_that_rescores_everything(seed, score):
    frame, _ = oracles.random_data(seed, 7, 400, 4, density=0.5)
    assert (pgmbench.learn(frame, "hc", score=score).marks == reference(frame, score, 0)).all()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("length", [2, 10])
def test_tabu_makes_the_moves_of_a_search_that_rescores_everything(seed, length):
    frame, _ = oracles.random_data(seed, 6, 400, 2 + seed, density=0.6)
    learned = pgmbench.learn(frame, "tabu", tabu_length=length)
    assert (learned.marks == reference(frame, "bic", length)).all()


@pytest.mark.parametrize("seed", range(4))
def test_search_keeps_to_the_skeleton_and_the_parent_limit(seed):
    frame, dag = oracles.random_data(seed, 7, 1000, density=0.7)
    learned = pgmbench.orient(frame, oracles.as_graph(dag), "search", max_parents=2)
    assert (learned.marks == reference(frame, "bic", 0, dag | dag.T, 2)).all()


def test_tabu_escapes_local_maxima():
    frame = oracles.sample("alarm", 5000)
    hc, tabu = (pgmbench.score(pgmbench.learn(frame, name), frame) for name in ("hc", "tabu"))
    assert tabu > hc + 1
