import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pgmbench import Graph, InputError, compare
from pgmbench.metrics.significance import confidence_radius, paired_t_test
from pgmbench.metrics.symmetry import symmetry_metrics


def graph(arcs="", edges="", nodes="ABC"):
    return Graph(nodes, map(tuple, arcs.split()), map(tuple, edges.split()))


@pytest.mark.parametrize(
    ("one", "other", "shd"),
    [
        (graph("AB"), graph("BA"), 0),
        (graph("AC BC"), graph(edges="AC CB"), 2),
        (graph("AB BC"), graph("AB"), 1),
        (graph("AB BC", nodes="CBA"), graph("AB BC"), 0),
    ],
)
def test_shd_compares_equivalence_classes(one, other, shd):
    assert compare(one, other).shd == compare(other, one).shd == shd


@given(st.integers(0, 10**6))
def test_shd_counts_the_pairs_that_differ(seed):
    one, other = oracles.random_dag(seed, 6), oracles.random_dag(seed + 1, 6)
    differ = oracles.cpdag(one) != oracles.cpdag(other)
    assert (
        compare(oracles.as_graph(one), oracles.as_graph(other)).shd == (differ | differ.T).sum() / 2
    )


def test_precision_and_recall():
    result = compare(graph("AC BC DC AE", nodes="ABCDE"), graph("AC BC CD", nodes="ABCDE"))
    assert (result.skeleton_precision, result.skeleton_recall) == (3 / 4, 1)
    assert (result.arc_precision, result.arc_recall) == (2 / 3, 2 / 3)
    assert (result.v_precision, result.v_recall) == (1 / 3, 1)
    assert (result.shd, result.hamming, result.missing_edges, result.extra_edges) == (2, 1, 0, 1)


def test_finding_no_v_structure_has_precision_zero():
    assert compare(graph(), graph("AC BC")).v_precision == 0


def test_a_node_that_the_truth_lacks_is_refused():
    with pytest.raises(InputError, match="unknown variable 'X'"):
        compare(graph(nodes="ABX"), graph())


def test_d_on_the_thesis_example():
    """Of ten asymmetric pairs the AND rule gets 8 wrong and the correction 6, so D is 0.2."""
    listed, corrected, true = np.zeros((3, 11, 11), bool)
    listed[0, 1:], true[0, 1:9], corrected[0, 1:3] = True, True, True
    metrics = symmetry_metrics(listed, corrected | corrected.T, true | true.T)
    assert metrics == {"asymmetric_pairs": 10, "diff": 0.6, "d_sym": 0.2}


def test_paired_t_test_matches_scipy():
    ours, theirs = np.random.default_rng(0).normal(size=(2, 10))
    test = paired_t_test(np.append(ours - theirs, np.nan))
    assert (test.pairs, test.p) == (10, pytest.approx(stats.ttest_rel(ours, theirs).pvalue))
    low, high = stats.ttest_1samp(ours, 0).confidence_interval()
    assert confidence_radius(ours.std(ddof=1), 10) == pytest.approx((high - low) / 2)


@pytest.mark.parametrize(
    ("differences", "constant"),
    [
        ([2, 2, 2], True),
        ([0.1 + 0.2, 0.3], True),
        ([0, 1e-15, 0], False),
        ([2], False),
        ([], False),
    ],
)
def test_equal_differences_are_marked_and_not_tested(differences, constant):
    test = paired_t_test(np.array(differences, float))
    assert (test.constant, test.significant) == (constant, False)
