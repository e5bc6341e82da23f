"""Transfer in the measure that held-out rows ask for. This method is ours, not the thesis's."""

import numpy as np

from pgmbench.data.table import Table
from pgmbench.spn.building import ROOT, Builder, Place, mixture
from pgmbench.spn.evaluation import fit_of, row_fits
from pgmbench.spn.learnspn import Growth, from_scratch, tuned
from pgmbench.spn.nodes import Nodes
from pgmbench.spn.source import Match, Source, match
from pgmbench.spn.transfer import under_clusters
from pgmbench.stats.mixtures import mixture_weights

_PRIOR_ROWS = (1.0, 4.0, 16.0)


def mixtrspn(
    train: Table,
    valid: Table,
    *,
    source: Source,
    cluster_penalty: float | None = None,
    g_factor: float | None = None,
    seed: int = 1,
) -> Nodes:
    """Mix LearnSPN, TopTrSPN and the source itself, with weights from the validation rows."""
    found = match(source, train)
    settings, alone = tuned(
        lambda s: from_scratch(train, valid, s, seed), valid, cluster_penalty, g_factor
    )
    top = under_clusters(Growth(train, settings, seed), source, found, False).finish(valid)
    whole = max(
        (_borrowed(train, source, found, rows) for rows in _PRIOR_ROWS),
        key=lambda nodes: fit_of(nodes, valid),
    )
    return _mixed([alone, top, whole], valid)


def mixspn(
    train: Table,
    valid: Table,
    *,
    cluster_penalty: float | None = None,
    g_factor: float | None = None,
    seed: int = 1,
) -> Nodes:
    """Mix three runs of LearnSPN likewise: what mixing gains without any source."""
    settings, first = tuned(
        lambda s: from_scratch(train, valid, s, seed), valid, cluster_penalty, g_factor
    )
    seeds = np.random.default_rng(seed).integers(1 << 62, size=2).tolist()
    return _mixed([first, *(from_scratch(train, valid, settings, s) for s in seeds)], valid)


def _borrowed(train: Table, source: Source, found: Match, prior_rows: float) -> Nodes:
    """The source on its trusted variables. Each of its clusters gets leaves for the target's
    other variables, from the rows nearest to it and `prior_rows` average ones."""
    renamed = np.full(len(source.model.names), -1)
    renamed[found.theirs[found.trusted]] = found.ours[found.trusted]
    builder = Builder()
    builder.graft(ROOT, source.model.nodes, renamed)
    others = np.setdiff1d(np.arange(len(train.names)), renamed)
    codes = train.codes[others]
    average = (codes.sum(axis=1) + 0.5) / (train.rows + 1)
    for cluster, node in enumerate(source.clusters):
        rows = codes[:, found.cluster_of_row == cluster]
        ones = (rows.sum(axis=1) + prior_rows * average) / (rows.shape[1] + prior_rows)
        builder.leaves(Place(node), others, ones)
    return builder.finish()


def _mixed(parts: list[Nodes], valid: Table) -> Nodes:
    weights = mixture_weights(np.array([row_fits(part, valid) for part in parts]))
    return mixture(parts, weights, len(valid.names))
