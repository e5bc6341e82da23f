"""The published studies, and writing out what each one shows.

python -m pgmbench.report.studies tables|figures FOLDER STUDY=RUNS_CSV...
"""

import pkgutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pgmbench.experiment.rows import read_rows
from pgmbench.files import write_csv
from pgmbench.report import chapter3
from pgmbench.report.cells import Results
from pgmbench.report.replication import compare_tables, summary
from pgmbench.report.tables import Table, write_table


class Study(NamedTuple):
    table_ids: list[str]
    tables: Callable[[Results], Iterable[Table]]
    figures: dict[str, str]  # by name, the function that draws it; Matplotlib is slow to import


STUDIES = {
    "chapter3": Study(
        chapter3.IDS,
        chapter3.tables,
        {
            "d-heat-map": "pgmbench.report.chapter3_figures:d_heat_map",
            "shd-by-samples": "pgmbench.report.chapter3_figures:shd_by_samples",
        },
    ),
}


def write_tables(studies: dict[str, Results], folder: Path) -> None:
    """Each study's tables, and how they compare with the published ones."""
    tables = [table for name in studies for table in STUDIES[name].tables(studies[name])]
    comparison = compare_tables(tables)
    for table in [*tables, summary(comparison)]:
        write_table(table, folder / "tables")
    cells = comparison.astype(object).where(comparison.notna(), None)
    write_csv(folder / "replication.csv", [cells.columns, *cells.to_numpy()])


def write_figures(studies: dict[str, Results], folder: Path) -> None:
    from pgmbench.report.figures import write_figure

    for study, results in studies.items():
        for name, draw in STUDIES[study].figures.items():
            write_figure(pkgutil.resolve_name(draw)(results), name, folder / "figures")


def main(what: str, folder: str, *sources: str) -> None:
    files: dict[str, list[str]] = {}
    for source in sources:
        study, _, path = source.partition("=")
        files.setdefault(study, []).append(path)
    studies = {study: Results(pd.concat(map(read_rows, paths))) for study, paths in files.items()}
    {"tables": write_tables, "figures": write_figures}[what](studies, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
