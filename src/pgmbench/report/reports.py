"""The reports that an experiment can name, and writing them out.

python -m pgmbench.report.reports DESCRIPTION_JSON FOLDER SECTION_JSON CELLS_CSV RUNS_CSV...
"""

import json
import pkgutil
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from pgmbench.experiment.rows import read_rows
from pgmbench.experiment.store import file_of
from pgmbench.report import (
    accuracy,
    chapter3,
    chapter4,
    chapter4_extras,
    chapter5,
    claims,
    column_order,
    cross,
    slides,
)
from pgmbench.report.cells import Results
from pgmbench.report.replication import agreement_findings, compare_tables, write_frame
from pgmbench.report.sections import write_section
from pgmbench.report.summary import MEASURES, Summary
from pgmbench.report.table_files import write_table
from pgmbench.report.tables import Table


class Picture(NamedTuple):
    function: str  # that draws it; Matplotlib is slow to import
    caption: str


class Report(NamedTuple):
    title: str
    tables: Callable[[Any], Iterable[Table]]
    table_ids: list[str]
    figures: Mapping[str, Picture] = {}
    is_published: bool = False
    findings: Callable[[dict[str, Table]], Iterable[str]] = lambda _: ()


_ON_PIGS = Picture("slides_figures:learned_against_true", "SGS3's graph against the true one.")
_BY_SHARE = "Mean test log-likelihood by the target's size, with standard deviations."

REPORTS = {
    "chapter3": Report(
        "Chapter 3: symmetry correction",
        chapter3.tables,
        chapter3.IDS,
        {
            "d-heat-map": Picture(
                "chapter3_figures:d_heat_map", "The corrections' gain D over AND."
            ),
            "shd-by-samples": Picture("chapter3_figures:shd_by_samples", "SHD by sample size."),
        },
        is_published=True,
    ),
    "chapter4": Report(
        "Chapter 4: V-structures by MAX-SAT",
        chapter4.tables,
        chapter4.IDS,
        {"4.1": Picture("chapter4_figures:w_example", "The example of conflicting V-structures.")},
        is_published=True,
    ),
    "chapter5": Report(
        "Chapter 5: transfer for sum-product networks",
        chapter5.tables,
        chapter5.IDS,
        {
            "5.2": Picture("chapter5_figures:newsgroups", _BY_SHARE),
            "5.3": Picture("chapter5_figures:reuters", _BY_SHARE),
        },
        is_published=True,
        findings=chapter5.findings,
    ),
    "sgs": Report(
        "Stochastic greedy search", slides.tables, slides.IDS, {"sgs-pigs": _ON_PIGS}, True
    ),
    "sgs-unfiltered": Report(
        "Stochastic greedy search without its filter",
        slides.unfiltered,
        ["sgs-mended-unfiltered"],
        {"sgs-pigs-unfiltered": _ON_PIGS},
    ),
    "sgs-restarts": Report(
        "Stochastic greedy search: restarts and moves",
        lambda _: (),
        [],
        {
            "sgs-restarts": Picture("slides_figures:score_by_restarts", "BDeu by restarts."),
            "sgs-moves": Picture("slides_figures:moves_by_kind", "Moves made, by kind."),
        },
    ),
    "skeletons": Report(
        "Which learner gives the best skeleton?", chapter4_extras.skeletons, ["skeletons"]
    ),
    "maxsat-options": Report(
        "MAX-SAT's optional clauses",
        chapter4_extras.maxsat_options,
        ["maxsat-options", "maxsat-options-seconds"],
    ),
    "column-order": Report(
        "Which conclusions survive shuffling?",
        column_order.tables,
        column_order.IDS,
        findings=claims.findings,
    ),
    "sgs-claims": Report(
        "Do the slides' claims hold?", claims.of_slides, ["sgs-claims"], findings=claims.findings
    ),
    "spn-claims": Report(
        "Do chapter 5's claims hold?", claims.of_chapter_5, ["spn-claims"], findings=claims.findings
    ),
    "accuracy": Report(
        "The default learner", accuracy.tables, accuracy.IDS, findings=accuracy.findings
    ),
    "cross": Report(
        "Every learner, correction and orientation",
        cross.tables,
        cross.IDS,
        {
            "cross-critical-difference": Picture(
                "cross_figures:critical_differences", "Mean ranks."
            ),
            "cross-shd-against-time": Picture(
                "cross_figures:shd_against_time", "SHD against time."
            ),
            "cross-effects": Picture("cross_figures:effects", "The effect of each choice."),
        },
        findings=cross.findings,
    ),
}


def described(description: str | dict[str, Any]) -> Report:
    """By its name; or a summary, by the fields of `Summary` other than its rows."""
    if isinstance(description, str):
        return REPORTS[description]
    name, measures = description["name"], description["measures"]
    headline = MEASURES[measures[0]].title
    figures = {
        f"{name}-{measures[0]}": Picture(
            "summary_figures:by_size",
            f"Mean {headline} by size, with 95% intervals over the seeds.",
        ),
        f"{name}-speed": Picture(
            "summary_figures:against_time", f"Rank in {headline} against time."
        ),
    }
    if description["drawn"]:
        caption = (
            "Graphs from the first seed at the largest size, against the truth if it is known."
        )
        figures[f"{name}-graphs"] = Picture("summary_figures:graphs", caption)
    ids = [f"{name}-{ending}" for ending in ("ranks", *measures)]
    return Report(f"Experiment {name}", Summary.tables, ids, figures)


def _common_form(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of sum-product networks, under the names by which cells are looked up."""
    if "dataset" not in rows:
        return rows
    run = rows["seed"].astype(str) + "/" + rows["source"].fillna(0).astype(str)
    named = {"network": rows["dataset"], "samples": rows["share"], "seed": run}
    return rows.assign(**named, correction="", orientation="", gap=0.0)


def write_report(text: str, folder: str, section_file: str, cells_file: str, *runs: str) -> None:
    """Its tables and figures, and each cell beside the published one."""
    description, rows = json.loads(text), _common_form(pd.concat(map(read_rows, runs)))
    rows["stored"] = [file_of(Path(folder, "store"), key) for key in rows["key"]]
    is_summary, report = isinstance(description, dict), described(description)
    results = Summary(**description, rows=rows) if is_summary else Results(rows)
    tables = {table.id: table for table in report.tables(results)}
    for table in tables.values():
        write_table(table, Path(folder, "tables"))
    comparison = compare_tables(tables.values())
    write_frame(cells_file, comparison)
    for name, picture in report.figures.items():
        from pgmbench.report.figures import write_figure

        draw = pkgutil.resolve_name(f"pgmbench.report.{picture.function}")
        write_figure(
            draw(results), [Path(folder, "figures", f"{name}.{end}") for end in ("pdf", "png")]
        )
    findings = [*agreement_findings(comparison), *report.findings(tables)]
    findings += results.findings() if isinstance(results, Summary) else []
    captions = {name: picture.caption for name, picture in report.figures.items()}
    write_section(section_file, report.title, findings, tables.values(), captions)


if __name__ == "__main__":
    write_report(*sys.argv[1:])
