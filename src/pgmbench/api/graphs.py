"""Learning graphs, and measuring them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pgmbench.data.knowledge import knowledge_of
from pgmbench.data.table import Table, checked_seed, encode
from pgmbench.errors import InputError, unknown
from pgmbench.files import PathLike, writing
from pgmbench.graphs.extension import extension
from pgmbench.graphs.graph import Graph, Pair
from pgmbench.graphs.triples import skeleton_of
from pgmbench.local.conversion import blankets_from_neighbours
from pgmbench.local.structures import Skeleton
from pgmbench.methods.method import Method, parse_method
from pgmbench.methods.options import checked
from pgmbench.methods.pipeline import Task, run_stages
from pgmbench.methods.registry import DEFAULTS, LOCAL_LEARNERS
from pgmbench.methods.stages import stage
from pgmbench.metrics.confidence import edge_confidence, resampled, vote
from pgmbench.metrics.structure import Comparison, compare_features, features
from pgmbench.search.total import total_score
from pgmbench.stats.gtest import g_test
from pgmbench.stats.scores import scorer
from pgmbench.threads import granting


def learn(
    data: pd.DataFrame,
    method: str | None = None,
    *,
    seed: int = 1,
    threads: int | None = None,
    required: Iterable[Pair] = (),
    forbidden: Iterable[Pair] = (),
    **options: Any,
) -> Graph:
    """Learn a graph with a method named `learner[+correction][+orientation]`.

    Each option goes to every stage that takes it. Only methods that draw at random use the seed.
    Large tables use up to `threads`, by default the free cores; the graph is the same.
    """
    chosen = _method(method, options, threads)
    return _graph(Task(_knowing(data, required, forbidden), checked_seed(seed)), chosen, threads)


def bootstrap(
    data: pd.DataFrame,
    method: str | None = None,
    *,
    replicates: int = 100,
    seed: int = 1,
    threads: int | None = None,
    required: Iterable[Pair] = (),
    forbidden: Iterable[Pair] = (),
    **options: Any,
) -> pd.DataFrame:
    """How often `learn` finds each edge when the rows are drawn again with replacement.

    The columns are shuffled each time, so that their order cannot pass for evidence.
    """
    if not (isinstance(replicates, int) and 1 <= replicates <= 100_000):
        raise InputError(f"the replicates must number from 1 to 100,000, not {replicates!r}")
    chosen, table = _method(method, options, threads), _knowing(data, required, forbidden)
    random, votes = np.random.default_rng(checked_seed(seed)), []
    for draw in random.integers(1 << 31, size=replicates).tolist():
        again = resampled(table, draw).reordered(random.permutation(len(table.names)))
        graph = vote(again, _graph(Task(again, draw), chosen, threads).marks)
        votes.append((graph.arcs, graph.edges))
    return edge_confidence(votes)


def _method(name: str | None, options: dict[str, Any], threads: int | None) -> Method:
    """A user's own method may have an option for its threads."""
    method = parse_method(DEFAULTS["learner"] if name is None else name)
    if threads is not None and method.takes("threads"):
        options = options | {"threads": threads}
    return method.with_options(options) if options else method


def _knowing(data: pd.DataFrame, required: Iterable[Pair], forbidden: Iterable[Pair]) -> Table:
    table = encode(data)
    return replace(table, knowledge=knowledge_of(table.names, required, forbidden))


def orient(
    data: pd.DataFrame,
    skeleton: Graph,
    orientation: str = DEFAULTS["orientation"],
    *,
    seed: int = 1,
    **options: Any,
) -> Graph:
    """Direct a skeleton's edges. Any directions that it already has are ignored."""
    chosen = Method((stage("orientation", orientation),)).with_options(options)
    table = encode(columns_of(data, skeleton))
    start = Skeleton(skeleton_of(skeleton.over(table.names).marks))
    return _graph(Task(table, checked_seed(seed)), chosen, None, start)


def _graph(task: Task, method: Method, threads: int | None, start: Skeleton | None = None) -> Graph:
    with granting(threads):
        solution = run_stages(task, method.stages, start)
    graph = Graph.from_marks(task.table.names, solution.marks)
    graph.optimal, graph.gap = solution.optimal, solution.gap
    if (sure := solution.confidence) is not None:
        place = {name: index for index, name in enumerate(graph.nodes)}
        pairs = graph.arcs + graph.edges
        graph.confidence = {(a, b): float(sure[place[a], place[b]]) for a, b in pairs}
    return graph


def write_wcnf(
    data: pd.DataFrame, skeleton: Graph, path: PathLike, orientation: str = "maxsat-cmi-d"
) -> None:
    """Write the choice of V-structures as the thesis encodes it, for any MAX-SAT solver."""
    from pgmbench.orientation.wcnf import wcnf_lines
    from pgmbench.orientation.weights import WEIGHTINGS

    if orientation.lower() not in WEIGHTINGS:
        raise unknown("MAX-SAT orientation", orientation, WEIGHTINGS)
    table = encode(columns_of(data, skeleton))
    adjacent = skeleton_of(skeleton.over(table.names).marks)
    with writing(path) as file:
        file.writelines(wcnf_lines(table, adjacent, WEIGHTINGS[orientation.lower()]))


def markov_blankets(
    data: pd.DataFrame, method: str = "iamb", **options: Any
) -> dict[str, list[str]]:
    """Each variable's Markov blanket by `learner[+correction]`; from neighbours, by MMMB."""
    stages = parse_method(method).stages[:2]
    if stages[0].name not in LOCAL_LEARNERS:
        raise InputError(f"blankets need a local learner: {', '.join(LOCAL_LEARNERS)}")
    stages = Method(stages).with_options(options).stages
    table = encode(data)
    with granting(None):
        skeleton = run_stages(Task(table), stages)
    blankets = skeleton.blankets
    if blankets is None:
        blankets = blankets_from_neighbours(g_test(table, **stages[0].options), skeleton.adjacent)
    return {
        name: [table.names[member] for member in np.flatnonzero(row)]
        for name, row in zip(table.names, blankets, strict=True)
    }


def compare(graph: Graph, truth: Graph) -> Comparison:
    """SHD, precision and recall of a graph against the true one, both taken as CPDAGs."""
    return compare_features(features(graph.over(truth.nodes).marks), features(truth.marks))


def score(graph: Graph, data: pd.DataFrame, score: str = "bic", ess: float = 1.0) -> float:
    """The graph's total score in natural logs. Undirected edges are directed by `to_dag`."""
    table = encode(columns_of(data, graph))
    scores = scorer(table, checked("score", score), checked("ess", ess))
    return total_score(scores, to_dag(graph.over(table.names)).marks)


def to_dag(graph: Graph) -> Graph:
    """Direct the undirected edges without making a cycle or a new V-structure."""
    dag = extension(graph.marks)
    if dag is None:
        raise InputError("the graph has no extension to a DAG that keeps its V-structures")
    return Graph.from_marks(graph.nodes, dag)


def columns_of(data: pd.DataFrame, graph: Graph) -> pd.DataFrame:
    """The data without the columns that are not in the graph."""
    if not isinstance(data, pd.DataFrame) or data.columns.tolist() == graph.nodes:
        return data
    for node in graph.nodes:
        if node not in data.columns:
            raise InputError(f"the data have no column for the node '{node}'")
    return data.loc[:, data.columns.isin(graph.nodes)]
