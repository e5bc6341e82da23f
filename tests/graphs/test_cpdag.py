import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmbench
from pgmbench import Graph
from pgmbench.graphs.cpdag import cpdag, propagate
from pgmbench.graphs.extension import extension
from pgmbench.graphs.triples import blankets_of, v_structures, with_colliders

seeds = st.integers(0, 10**6)


def random_pdag(seed, nodes=6):
    """A DAG with some arcs undirected, which may or may not extend."""
    dag = oracles.random_dag(seed, nodes, 0.45)
    return dag | (dag & (np.random.default_rng(seed).random(dag.shape) < 0.6)).T


@given(seeds, st.sampled_from([0.3, 0.5, 0.7]))
def test_cpdag_is_the_union_of_the_equivalent_dags(seed, density):
    dag = oracles.random_dag(seed, 6, density)
    assert (cpdag(dag) == oracles.cpdag(dag)).all()
    assert set(map(tuple, v_structures(dag))) == oracles.colliders(dag)


def test_rule_three():
    graph = Graph("abcd", [("b", "d"), ("c", "d")], [("a", "b"), ("a", "c"), ("a", "d")])
    assert ("a", "d") in Graph.from_marks("abcd", propagate(graph.marks)).arcs


def test_an_edge_demanded_both_ways_stays_undirected():
    graph = Graph("abcd", arcs=[("a", "b"), ("d", "c")], edges=[("b", "c")])
    assert (propagate(graph.marks) == graph.marks).all()


def test_edges_that_close_a_cycle_only_together_stay_undirected():
    square = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")]
    # Each outsider points into one corner and shields the edge that enters that corner.
    arcs = [(tail.upper(), tail) for tail, _ in square]
    shields = [(head.upper(), tail) for tail, head in square]
    graph = Graph("abcdABCD", arcs, square + shields)
    result = Graph.from_marks(graph.nodes, propagate(graph.marks))
    assert oracles.is_acyclic(result.marks)
    assert {("a", "b"), ("b", "c"), ("c", "d"), ("a", "d")} <= set(result.edges)


@given(seeds)
def test_propagation_is_acyclic_and_blind_to_the_order_of_nodes(seed):
    marks = random_pdag(seed, 12)
    order = np.ix_(*[np.random.default_rng(seed).permutation(12)] * 2)
    assert oracles.is_acyclic(propagate(marks))
    assert (propagate(marks)[order] == propagate(marks[order])).all()


def test_colliders_around_a_triangle_make_no_cycle():
    skeleton = Graph("ABCXYZ", edges=[tuple(e) for e in ("AB", "BC", "CA", "XB", "YC", "ZA")])
    marks = with_colliders(skeleton.marks, np.array([[0, 1, 3], [1, 2, 4], [2, 0, 5]]))
    assert oracles.colliders(marks) == {(0, 1, 3), (1, 2, 4)}
    assert oracles.is_acyclic(propagate(marks))


@given(seeds)
def test_extension_is_found_exactly_when_there_is_one(seed):
    marks = random_pdag(seed)
    found, valid = extension(marks), list(oracles.extensions(marks))
    assert not valid if found is None else any((found == dag).all() for dag in valid)


def test_the_square_has_no_extension():
    square = Graph("ABCD", edges=[tuple(edge) for edge in ("AB", "BC", "CD", "DA")])
    with pytest.raises(pgmbench.InputError, match="no extension"):
        pgmbench.to_dag(square)


@given(seeds)
def test_blankets_are_the_moral_graph(seed):
    dag = oracles.random_dag(seed, 9)
    moral = oracles.nx.moral_graph(oracles.nx.DiGraph(dag))
    assert (blankets_of(dag) == oracles.nx.to_numpy_array(moral, range(9), bool)).all()
