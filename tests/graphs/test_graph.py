import pytest

from pgmbench import Graph, InputError


def test_lists_what_it_was_given():
    graph = Graph("abcd", arcs=[("c", "a")], edges=[("c", "b")])
    assert (graph.nodes, graph.arcs, graph.edges) == (list("abcd"), [("c", "a")], [("b", "c")])


def test_equality_ignores_the_order_of_nodes():
    assert Graph("ab", [("a", "b")]) == Graph("ba", [("a", "b")])
    assert Graph("ab", [("a", "b")]) != Graph("ba", [("b", "a")])
    assert Graph("ab") != Graph("abc")


@pytest.mark.parametrize(
    ("nodes", "arcs", "edges", "message"),
    [
        ("aab", [], [], "'a' is listed twice"),
        ("ab", [("a", "x")], [], "unknown node 'x'"),
        ("ab", [("a", "a")], [], "joined to itself"),
        ("ab", [("a", "b")], [("b", "a")], "both an arc and an edge"),
        ("ab", [("a", "b"), ("b", "a")], [], "directed cycle"),
        ("abc", [("a", "b"), ("b", "c"), ("c", "a")], [], "directed cycle"),
        ("ab", ["ab"], [], "pairs of nodes"),
    ],
)
def test_refuses_malformed_graphs(nodes, arcs, edges, message):
    with pytest.raises(InputError, match=message):
        Graph(nodes, arcs, edges)
