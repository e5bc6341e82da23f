"""The reports on chapter 5, the slides and the default learner, from planted rows."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pgmbench.metrics.significance import two_sample_t_test
from pgmbench.report import accuracy, chapter5, claims
from pgmbench.report.cells import Results
from pgmbench.report.replication import compare_tables

COMMON = {"correction": "", "orientation": "", "options": "{}", "status": "ok", "unproved": False}


def test_the_two_sample_test_matches_scipy():
    one, other = np.array([1.0, 2, 4]), np.array([3.0, 5, 6, 6, 9])
    assert two_sample_t_test(one, other).p == pytest.approx(stats.ttest_ind(one, other).pvalue)
    assert two_sample_t_test(np.ones(3), np.zeros(2)).constant


def test_chapter_5_names_its_columns_as_the_thesis_and_corrects_its_tests():
    fits = {
        ("learnspn", 1): -53.4,
        ("learnspn", 0.1): -55.2,
        ("toptrspn", 0.1): -55.17,
        ("mixtrspn", 0.1): -54,
    }
    rows = pd.DataFrame(
        {
            "network": name,
            "learner": learner,
            "method": learner,
            "samples": share,
            "seed": seed,
            "log_likelihood": fit + seed / 100,
        }
        for name, ((learner, share), fit), seed in product(
            ("jester", "dna", "ad"), fits.items(), range(3)
        )
    )
    absent = [
        "java_log_likelihood",
        "cll_q30_e50",
        "cll_q50_e30",
        "seconds",
        "structure_seconds",
        "gap",
    ]
    tables = {
        t.id: t
        for t in chapter5.tables(Results(rows.assign(**COMMON | dict.fromkeys(absent, np.nan))))
    }
    jester = (
        compare_tables([tables["5.1"]]).query("dataset == 'jester' and judged").set_index("learner")
    )
    assert jester["published"].to_dict() == {
        "learnspn": -53.405,
        "spn-t": -55.211,
        "toptrspn": -54.396,
    }
    assert jester["agrees"].tolist() == [True, True, False]
    assert jester.at["toptrspn", "verdict"] == "better"  # p = 0.02, which Holm's correction triples
    assert tables["spn-transfer"].rows["Significantly better"] == ["0", "0", "3", "0"]


def test_the_default_learner_is_held_to_the_better_fges():
    shd = {
        ("consensus", "child"): 0,
        ("fges", "child"): 3,
        ("consensus", "pigs"): 3,
        ("fges", "pigs"): 0,
    }
    rows = pd.DataFrame(
        {
            "network": n,
            "learner": m,
            "method": m,
            "samples": 5000,
            "seed": 1,
            "shd": value,
            "skeleton_f1": 1 - value / 10,
        }
        for (m, n), value in shd.items()
    )
    tables = {t.id: t for t in accuracy.tables(Results(rows.assign(**COMMON, seconds=1.0)))}
    assert tables["accuracy-shd"].rows["child"] == ["0.0", "3.0", "0.5", "0.67"]
    assert tables["accuracy-ratios"].rows["Kept back"] == ["1", "4.000", "4.000", "4.000", "1"]
    assert tables["accuracy-rivals"].rows["fges"][:3] == ["2", "1.00", "1"]


def planted_claims(order, metric, means):
    """`means` has each learner's mean in file order and shuffled; seeds add a little noise."""
    random = np.random.default_rng(1)
    rows = pd.DataFrame(
        {"network": f"n{network}", "samples": 1, "seed": seed, "learner": learner}
        | {order: claims.ORDERS[side], metric: means[learner][side] + random.normal(0, 0.01)}
        for network, seed, learner, side in product(range(7), range(4), means, range(2))
    )
    absent = {"bdeu", "hamming", "log_likelihood", "cll_q30_e50", "structure_seconds"} - {metric}
    return Results(rows.assign(**COMMON | dict.fromkeys([*absent, "gap"], np.nan)))


def test_the_slides_claims_count_fewer_errors_as_better():
    results = planted_claims("column_order", "hamming", {"sgs3": (5, 9), "ges": (7, 7)})
    (table,) = claims.of_slides(results)
    claim = "SGS3 beats GES on edge errors"
    assert table.rows[claim] == ["7", "7", "0", "holds", "7", "0", "7", "reversed"]
    assert list(claims.findings({table.id: table})) == [
        f"{claim}. In file order: holds; shuffled: reversed."
    ]


def test_chapter_5s_claims_go_by_the_order_of_the_rows():
    means = {"toptrspn": (-8, -8), "learnspn": (-7, -9)}
    (table,) = claims.of_chapter_5(planted_claims("row_order", "log_likelihood", means))
    assert table.rows["TopTrSPN beats SPN-t on likelihood"][3::4] == ["reversed", "holds"]
    assert table.rows["TopTrSPN beats Top2TrSPN"][3::4] == ["-", "-"]
