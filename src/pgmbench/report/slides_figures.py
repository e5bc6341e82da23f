"""The figures of the slides on stochastic greedy search."""

import json

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy.sparse.csgraph import shortest_path

from pgmbench.arrays import Bools, Floats
from pgmbench.data.repository import NETWORKS
from pgmbench.experiment.runner import DataSet
from pgmbench.methods.method import parse_method
from pgmbench.report.cells import Results
from pgmbench.report.figures import COLOURS, as_text
from pgmbench.search.solution import MOVES


def _sgs_rows(results: Results) -> pd.DataFrame:
    """SGS's rows on the first network and size, with a column for each of two options."""
    rows = results.rows
    rows = rows[(rows["network"] == results.networks[0]) & (rows["samples"] == results.sizes[0])]
    rows = rows[rows["learner"].str.startswith("sgs") & (rows["status"] == "ok")]
    options = [parse_method("sgs1").stages[0].options | json.loads(o) for o in rows["options"]]
    return rows.assign(**{name: [o[name] for o in options] for name in ("start", "restarts")})


def _subject(results: Results, rows: pd.DataFrame) -> str:
    name, data_sets = as_text(results.networks[0].upper()), rows["seed"].nunique()
    return f"{name}, {results.sizes[0]:,} samples, mean of {data_sets} data sets"


def score_by_restarts(results: Results) -> Figure:
    rows = _sgs_rows(results)
    figure = Figure(figsize=(7.5, 4.8), layout="constrained")
    axes = figure.subplots()
    for (learner, start), runs in rows.groupby(["learner", "start"]):
        means = (runs["bdeu"] * runs["samples"]).groupby(runs["restarts"]).mean()
        style = {"empty": "-o", "random": "--s", "tree": ":^"}[start]
        label = f"{learner.upper()}, {start} start"
        axes.plot(means, style, color=COLOURS[int(learner[-1]) - 1], label=label, markersize=4)
    axes.set(xlabel="Restarts", ylabel="BDeu", title=_subject(results, rows))
    if len(rows):
        axes.legend()
    return figure


def moves_by_kind(results: Results) -> Figure:
    rows = _sgs_rows(results)
    rows = rows[rows["restarts"] == rows["restarts"].min()]
    means = rows.groupby(["start", "learner"])[list(MOVES)].mean()
    starts = means.index.unique("start")
    figure = Figure(figsize=(5.5 * max(len(starts), 1), 4), layout="constrained")
    panels = figure.subplots(1, max(len(starts), 1), sharey=True, squeeze=False)[0]
    for axes, start in zip(panels, starts, strict=False):
        for place, (learner, counts) in enumerate(means.loc[start].iterrows()):
            places = np.arange(len(MOVES)) + (place - 1) * 0.27
            bars = axes.bar(places, counts, 0.27, color=COLOURS[place], label=learner.upper())
            axes.bar_label(bars, fmt="%.1f", size=7)
        axes.set_xticks(range(len(MOVES)), MOVES)
        axes.set_title(f"{start.capitalize()} start")
        axes.legend()
    figure.supylabel("Moves made in one run")
    figure.suptitle(f"{_subject(results, rows)}; repairs break cycles", size=10)
    return figure


def learned_against_true(results: Results) -> Figure:
    """SGS3 on the last network's first data set of the largest size. Rows hold no graphs, so
    these few runs are repeated."""
    rows = results.rows.query("learner == 'sgs3' and status == 'ok'")
    rows = rows[rows["network"].isin(list(NETWORKS))]
    figure = Figure(figsize=(14, 7.5), layout="constrained")
    if rows.empty:
        return figure
    rows = rows[rows["network"] == rows["network"].iloc[-1]]
    rows = rows[(rows["samples"] == rows["samples"].max()) & (rows["seed"] == rows["seed"].iloc[0])]
    first = rows.iloc[0]
    data = DataSet(
        first["network"], int(first["samples"]), int(first["seed"]), first["column_order"]
    )
    true = data.truth | data.truth.T
    places = spread_out(true)
    for axes, options in zip(
        figure.subplots(1, len(rows), squeeze=False)[0], rows["options"], strict=True
    ):
        method = parse_method("sgs3").with_options(json.loads(options))
        marks = data.run(method, lambda *_: None)[-1].output.marks
        found = marks | marks.T
        kinds = {"right": found & true, "extra": found & ~true, "missing": true & ~found}
        for (kind, pairs), colour in zip(
            kinds.items(), ("#BBBBBB", COLOURS[5], COLOURS[0]), strict=True
        ):
            lines = places[np.argwhere(np.triu(pairs))]
            label, width = f"{len(lines)} {kind}", 0.7 if kind == "right" else 1.8
            axes.add_collection(
                LineCollection(list(lines), color=colour, label=label, linewidth=width)
            )
        axes.scatter(*places.T, s=5, color="black", zorder=3)
        axes.set_title("SGS3, mended" if dict(method.chosen).get("mend") else "SGS3")
        axes.legend(loc="lower left")
        axes.set_axis_off()
    figure.suptitle(
        f"{first['network'].upper()}, {first['samples']:,} samples: edges against the truth"
    )
    return figure


def spread_out(adjacent: Bools, steps: int = 300) -> Floats:
    """Places whose distances resemble those in the graph, by stress majorisation."""
    wanted = shortest_path(adjacent, unweighted=True)
    wanted[np.isinf(wanted)] = wanted[np.isfinite(wanted)].max() + 1
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    places = np.random.default_rng(0).normal(size=(len(wanted), 2))
    for _ in range(steps):
        offsets = places[:, None] - places
        aims = places + offsets * (wanted / np.maximum(np.hypot(*offsets.T), 1e-9))[..., None]
        places = np.einsum("ij,ijk->ik", weights, aims) / np.maximum(weights.sum(1), 1e-9)[:, None]
    return places
