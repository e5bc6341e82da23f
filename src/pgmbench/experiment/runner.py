"""Running methods on one data set, and measuring what they learn.

The source of this module, and of all that it imports, is part of every result's key.
"""

import math
from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from pgmbench.arrays import Bools
from pgmbench.clock import work_seconds
from pgmbench.data.repository import load_network
from pgmbench.graphs.extension import extension
from pgmbench.graphs.graph import Graph
from pgmbench.graphs.triples import blankets_of, skeleton_of
from pgmbench.methods.method import Method, Stage
from pgmbench.methods.pipeline import Task, run_stage
from pgmbench.metrics.structure import compare_features, features
from pgmbench.metrics.symmetry import symmetry_metrics
from pgmbench.search.solution import MOVES
from pgmbench.search.total import total_score
from pgmbench.stats.scores import scorer

_last_network = lru_cache(maxsize=1)(load_network)


class Finished(NamedTuple):
    stage: Stage
    output: Any
    seconds: float


class DataSet:
    """One sample of a network. Methods that follow each other share the stages they begin with."""

    def __init__(self, network: str, samples: int, seed: int, column_order: str) -> None:
        source = _last_network(network)
        self.table = source.sample_table(samples, seed)
        if column_order == "shuffled":
            random = np.random.default_rng([samples, seed, 1])
            self.table = self.table.reordered(random.permutation(len(self.table.names)))
        self.truth = source.graph.over(self.table.names).marks
        self.task = Task(self.table, seed, self.truth)
        self.true_features = features(self.truth)
        self.scorers = {score: scorer(self.table, score) for score in ("bic", "bdeu")}
        self.finished: list[Finished] = []

    def run(self, method: Method, starting: Callable[[int, float], None]) -> list[Finished]:
        """Run the stages not yet done, telling `starting` of each: its number, and seconds used."""
        for place, stage in enumerate(method.stages):
            if place < len(self.finished) and self.finished[place].stage == stage:
                continue
            del self.finished[place:]
            previous = self.finished[-1].output if place else None
            starting(place + 1, sum(done.seconds for done in self.finished))
            started = work_seconds()
            output = run_stage(self.task, method.stages[: place + 1], previous)
            self.finished.append(Finished(stage, output, work_seconds() - started))
        return self.finished[: len(method.stages)]

    def measure(self, finished: list[Finished]) -> dict[str, Any]:
        """A run's result, as it is stored."""
        marks, optimal, gap, moves = finished[-1].output
        learned = Graph.from_marks(self.table.names, marks)
        metrics = asdict(compare_features(features(marks), self.true_features))
        metrics |= self._scores(marks) | {"optimal": optimal, "gap": gap}
        metrics |= dict(zip(MOVES, moves, strict=False))
        times = {f"{done.stage.role}_seconds": done.seconds for done in finished}
        if len(finished) > 1:
            sets, skeleton = finished[0].output, finished[1].output
            corrected = skeleton.blankets if sets.are_blankets else skeleton.adjacent
            true = self._true_blankets if sets.are_blankets else skeleton_of(self.truth)
            metrics |= symmetry_metrics(sets.members, corrected, true)
            metrics["largest_correction"] = skeleton.largest_correction
            times["judging_seconds"] = skeleton.judging_seconds
        return {
            "status": "ok",
            "seconds": sum(done.seconds for done in finished),
            "metrics": metrics,
            "times": times,
            "graph": {"arcs": learned.arcs, "edges": learned.edges},
        }

    def _scores(self, marks: Bools) -> dict[str, float]:
        """Per sample, of the graph's extension to a DAG."""
        dag = extension(marks)
        return {"extends": dag is not None} | {
            name: math.nan if dag is None else total_score(scores, dag) / self.table.rows
            for name, scores in self.scorers.items()
        }

    @cached_property
    def _true_blankets(self) -> Bools:
        return blankets_of(self.truth)
