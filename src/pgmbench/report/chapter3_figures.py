"""Figures for the thesis's chapter 3, which has none of its results."""

import math
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pgmbench.metrics.significance import confidence_radius
from pgmbench.report.cells import Key, Results
from pgmbench.report.chapter3 import CORRECTIONS, LEARNERS
from pgmbench.report.figures import COLOURS, as_text
from pgmbench.report.networks import network_rows


def d_heat_map(results: Results) -> Figure:
    """D for every network, learner and sample size, in a panel for each correction."""
    networks, samples = network_rows(results.networks), results.sizes
    columns = list(product(LEARNERS, samples))
    figure = Figure(figsize=(13, 2 + 0.3 * len(networks)), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, correction in zip(panels, ("symc", "symg"), strict=True):
        keys = [
            [Key(network, size, learner, correction, metric="d_sym") for learner, size in columns]
            for network in results.networks
        ]
        values = np.array([[results.cell(key).value for key in row] for row in keys])
        image = axes.imshow(values, cmap="RdBu", vmin=-1, vmax=1, aspect="auto")
        for (row, column), value in np.ndenumerate(values):
            text = "" if math.isnan(value) else f"{value:z.2f}"
            colour = "white" if abs(value) > 0.6 else "black"
            axes.text(column, row, text, ha="center", va="center", size=7, color=colour)
        axes.set_yticks(range(len(networks)), map(as_text, networks))
        axes.set_xticks(range(len(columns)), [str(size) for _, size in columns], size=8)
        edges = np.arange(len(LEARNERS)) * len(samples) - 0.5
        axes.secondary_xaxis("top").set_xticks(edges + len(samples) / 2, LEARNERS.values())
        axes.vlines(edges[1:], -0.5, len(networks) - 0.5, color="black", linewidth=0.8)
        axes.set(title=CORRECTIONS[correction], xlabel="Samples")
    figure.colorbar(image, ax=panels, label="Mean D (above 0: better than the AND rule)")
    return figure


def shd_by_samples(results: Results) -> Figure:
    """A panel for each network: the hybrid DAGs of each learner and correction, and HC."""
    networks = network_rows(results.networks)
    width = min(len(networks), 4)
    height = math.ceil(len(networks) / width)
    figure = Figure(figsize=(max(3.3 * width, 9), 1.5 + 2.6 * height), layout="constrained")
    panels = figure.subplots(height, width, squeeze=False).ravel()
    styles = dict(zip(CORRECTIONS, (":", "--", "-"), strict=True))
    for axes, (title, network) in zip(panels, networks.items(), strict=False):
        for (learner, name), colour in zip(LEARNERS.items(), COLOURS, strict=False):
            for correction, style in styles.items():
                key = Key(network.dataset, 0, learner, correction, "search", "shd")
                _band(axes, results, key, f"{name}, {CORRECTIONS[correction]}", colour, style)
        _band(axes, results, network._replace(learner="hc", metric="shd"), "HC", "black", "-")
        axes.set_title(as_text(title), size=10)
    for unused in panels[len(networks) :]:
        unused.remove()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    figure.supxlabel("Samples")
    figure.supylabel("SHD of the hybrid DAG: mean and 95% interval")
    return figure


def _band(axes: Axes, results: Results, key: Key, label: str, colour: str, style: str) -> None:
    samples = results.sizes
    cells = [results.cell(key._replace(samples=size)) for size in samples]
    means, sd, runs = np.array([(cell.value, cell.sd, cell.runs) for cell in cells]).T
    radius = confidence_radius(sd, runs)
    axes.plot(samples, means, style, color=colour, label=label, linewidth=1.2, marker=".")
    axes.fill_between(samples, means - radius, means + radius, color=colour, alpha=0.12, lw=0)
    axes.set_xscale("log")
    axes.set_xticks(samples, map(str, samples))
    axes.minorticks_off()
