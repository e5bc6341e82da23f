"""The tables of the thesis's chapter 4: V-structures by MAX-SAT."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from pgmbench.report.cells import Cell, Key, Results
from pgmbench.report.networks import network_rows, sizes_table
from pgmbench.report.tables import Columns, Table, grid

IDS = [f"4.{number}" for number in range(1, 9)]

SAMPLES = (100, 1000, 5000, 10_000)
LABELS = {
    "greedy": "greedy",
    "search": "search",
    "gobnilp": "GOBNILP",
    "maxsat-cmi": "cmi",
    "maxsat-cmi-d": "cmi-d",
    "maxsat-k2": "bf_k2",
    "maxsat-k2-d": "bf_k2-d",
    "maxsat-jeffreys-d": "bf_Jeffreys-d",
    "maxsat-bdeu-d": "bf_BDeu-d",
}
_MEASURES = {"shd": "SHD", "precision": "V-structure precision", "recall": "V-structure recall"}
_BASELINE = " The baseline is greedy."


def tables(results: Results) -> Iterator[Table]:
    yield sizes_table("4.1", results.networks)
    orientations = list(LABELS)
    yield _on_true_skeletons(results, "4.2", "shd", orientations[:7])
    yield _on_true_skeletons(results, "4.3", "shd", orientations[7:])
    fewer = [*orientations[:3], "maxsat-cmi-d", "maxsat-k2-d"]
    yield _on_true_skeletons(results, "4.4", "precision", fewer)
    yield _on_true_skeletons(results, "4.5", "recall", fewer)
    for number, metric in enumerate(_MEASURES, start=6):
        yield _on_learned_skeletons(results, f"4.{number}", metric)


def _against_greedy(results: Results, key: Key) -> Cell:
    learner = key.learner if key.orientation else "hpc"
    baseline = key._replace(learner=learner, orientation="greedy")
    return results.cell(key, None if key == baseline else baseline)


def _on_true_skeletons(results: Results, id: str, metric: str, orientations: list[str]) -> Table:
    rows = {LABELS[o]: Key(learner="true-skeleton", orientation=o) for o in orientations}
    columns: Columns = {
        (label, str(samples)): network._replace(samples=samples, metric=metric)
        for (label, network), samples in product(network_rows(results.networks).items(), SAMPLES)
    }
    caption = (
        f"Mean {_MEASURES[metric]} on true skeletons, by sample size. The thesis's figures for "
        f"10,000 samples fit those for 5,000, and are compared with them.{_BASELINE}"
    )
    cell, decimals = partial(_against_greedy, results), 1 if metric == "shd" else 2
    table = grid(id, caption, rows, columns, cell, decimals, corner="Orientation")
    return replace(table, printed_samples={5000: 10_000})


def _on_learned_skeletons(results: Results, id: str, metric: str) -> Table:
    on_hpc = ("greedy", "search", "maxsat-cmi-d", "maxsat-k2-d")
    rows = {LABELS[o]: Key(learner="hpc", orientation=o) for o in on_hpc}
    rows |= {"pc": Key(learner="pc"), "GOBNILP": Key(learner="gobnilp")}
    rows |= {"ASOBS": Key(learner="asobs")}
    columns: Columns = {
        (label,): network._replace(samples=10_000, metric=metric)
        for label, network in network_rows(results.networks).items()
    }
    caption = (
        f"Mean {_MEASURES[metric]} at 10,000 samples: four orientations of HPC's skeleton, and "
        f"three learners of whole graphs.{_BASELINE}"
    )
    cell, decimals = partial(_against_greedy, results), 1 if metric == "shd" else 2
    return grid(id, caption, rows, columns, cell, decimals, corner="Method")
