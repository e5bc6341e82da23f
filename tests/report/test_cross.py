from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pgmbench.experiment.experiments import GRAPH_REPORTS, SPN_REPORTS
from pgmbench.experiment.rows import method_labels
from pgmbench.metrics.significance import critical_difference, holm, sign_test
from pgmbench.report import column_order, cross
from pgmbench.report.cells import Results
from pgmbench.report.cross_figures import cliques
from pgmbench.report.reports import REPORTS


def rows(shd, **fixed):
    """`shd` maps a row's network number, seed, learner and correction to its SHD."""
    cases = product(range(8), range(4), ("gs", "iamb"), ("and", "symg"))
    names = ["network", "seed", "learner", "correction", "shd"]
    frame = pd.DataFrame([(f"n{c[0]}", *c[1:], shd(*c)) for c in cases], columns=names)
    common = {"samples": 1000, "orientation": "search", "options": "{}", "status": "ok"}
    absent = dict.fromkeys(["gap", "bic", "d_sym", "v_precision", "v_recall"], np.nan)
    frame = frame.assign(**common | absent | fixed, seconds=1.0, unproved=False)
    return frame.assign(method=method_labels(frame))


def planted(network, seed, learner, correction):
    """symG halves SHD + 1, and IAMB takes off a fifth."""
    return (10 + seed) * (1 + network) * 0.5 ** (correction == "symg") * 0.8 ** (
        learner == "iamb"
    ) - 1


def test_planted_effects_are_recovered():
    analysis = cross.Cross(Results(rows(planted)))
    assert analysis.ranking.index[0] == "iamb+symg+search"
    assert analysis.ranking["rank"].tolist() == [1, 2, 3, 4]
    assert analysis.ranking["ratio"].tolist() == pytest.approx([1, 1.25, 2, 2.5])
    assert analysis.ranking["p"].iloc[1] == pytest.approx(3 * 2 / 2**8)  # won on all 8; 3 tests
    assert analysis.effects("correction").loc["symg", ["ratio", "wins"]].tolist() == pytest.approx(
        [0.5, 8]
    )
    assert analysis.effects("learner").at["iamb", "ratio"] == pytest.approx(0.8)


def test_a_failed_run_takes_its_data_set_out_and_the_caption_says_so():
    frame = rows(planted)
    frame.loc[0, ["status", "shd"]] = "timeout", np.nan
    caption = next(cross.tables(Results(frame))).caption
    assert "31 data sets from 8 networks. 1 more" in caption


def test_times_are_compared_on_the_same_data_sets_and_networks_weigh_alike():
    frame = rows(planted)
    frame.loc[frame["network"] == "n0", "seconds"] = 2.0**8
    lacking = frame.eval("network == 'n0' and learner == 'gs' and seed > 0")
    ranking = cross.Cross(Results(frame[~lacking])).ranking
    assert ranking["seconds"].tolist() == pytest.approx([2] * 4)


def test_a_claim_can_hold_in_one_column_order_only():
    def reverse(network, seed, learner, correction):
        return planted(network, seed, learner, "and" if correction == "symg" else "symg")

    both = [rows(planted, column_order="file"), rows(reverse, column_order="shuffled")]
    table = next(column_order.tables(Results(pd.concat(both))))
    expected = ["16", "16", "0", "holds", "16", "0", "16", "reversed"]
    assert table.rows["symG beats AND on SHD, hybrid"] == expected
    assert table.rows["cmi-d beats cmi on SHD"][3] == "-"


def test_holm():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005, 0.9])) == pytest.approx(
        [0.04, 0.09, 0.09, 0.025, 0.9]
    )


def test_sign_test_matches_scipy():
    assert sign_test(15, 5) == pytest.approx(stats.binomtest(15, 20).pvalue)
    assert sign_test(0, 0) == sign_test(3, 3) == 1


def test_critical_difference_of_demsars_example():
    assert critical_difference(4, 14) == pytest.approx(1.25, abs=0.005)
    assert cliques(np.array([1, 1.5, 2.4, 5]), 1) == [(0, 1), (1, 2)]


def test_the_config_knows_every_report():
    assert {*GRAPH_REPORTS, *SPN_REPORTS} == {*REPORTS, "summary"}
