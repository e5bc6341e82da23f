"""The reports that an experiment can name, and writing them out.

python -m pgmbench.report.reports REPORT FOLDER CELLS_CSV RUNS_CSV...
"""

import pkgutil
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pgmbench.experiment.rows import read_rows
from pgmbench.report import chapter3, chapter4, chapter4_extras, column_order, cross, slides
from pgmbench.report.cells import Results
from pgmbench.report.replication import compare_tables, write_frame
from pgmbench.report.tables import Table, write_table


class Report(NamedTuple):
    tables: Callable[[Results], Iterable[Table]]
    table_ids: list[str]
    figures: Mapping[str, str] = {}  # the function that draws each; Matplotlib is slow to import
    is_published: bool = False


REPORTS = {
    "chapter3": Report(
        chapter3.tables,
        chapter3.IDS,
        {
            "d-heat-map": "chapter3_figures:d_heat_map",
            "shd-by-samples": "chapter3_figures:shd_by_samples",
        },
        is_published=True,
    ),
    "chapter4": Report(
        chapter4.tables, chapter4.IDS, {"4.1": "chapter4_figures:w_example"}, is_published=True
    ),
    "sgs": Report(
        slides.tables, slides.IDS, {"sgs-pigs": "slides_figures:learned_against_true"}, True
    ),
    "sgs-unfiltered": Report(
        slides.unfiltered,
        ["sgs-mended-unfiltered"],
        {"sgs-pigs-unfiltered": "slides_figures:learned_against_true"},
    ),
    "sgs-restarts": Report(
        lambda _: (),
        [],
        {
            "sgs-restarts": "slides_figures:score_by_restarts",
            "sgs-moves": "slides_figures:moves_by_kind",
        },
    ),
    "skeletons": Report(chapter4_extras.skeletons, ["skeletons"]),
    "maxsat-options": Report(
        chapter4_extras.maxsat_options, ["maxsat-options", "maxsat-options-seconds"]
    ),
    "column-order": Report(column_order.tables, column_order.IDS),
    "cross": Report(
        cross.tables,
        cross.IDS,
        {
            "cross-critical-difference": "cross_figures:critical_differences",
            "cross-shd-against-time": "cross_figures:shd_against_time",
            "cross-effects": "cross_figures:effects",
        },
    ),
}


def write_report(name: str, folder: str, cells_file: str, *runs_files: str) -> None:
    """Its tables and figures, and each cell beside the published one."""
    report, results = REPORTS[name], Results(pd.concat(map(read_rows, runs_files)))
    tables = list(report.tables(results))
    for table in tables:
        write_table(table, Path(folder, "tables"))
    write_frame(cells_file, compare_tables(tables))
    for figure, target in report.figures.items():
        from pgmbench.report.figures import write_figure

        draw = pkgutil.resolve_name(f"pgmbench.report.{target}")
        write_figure(draw(results), figure, Path(folder, "figures"))


if __name__ == "__main__":
    write_report(*sys.argv[1:])
