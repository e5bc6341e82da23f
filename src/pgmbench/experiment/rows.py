"""An experiment's rows: runs.csv, which repeats exactly but for `seconds`, and times.csv.

python -m pgmbench.experiment.rows RUNS_CSV TIMES_CSV JOB_OUTPUT...
"""

import json
import math
import sys
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from pgmbench.files import PathLike, write_csv
from pgmbench.metrics.structure import Comparison
from pgmbench.search.solution import MOVES

RUN = ["network", "samples", "seed", "learner", "correction", "orientation", "options"]
METRICS = [
    *(field.name for field in fields(Comparison)),
    *("extends", "bic", "bdeu", "asymmetric_pairs", "diff", "d_sym", "largest_correction"),
    *("optimal", "gap", *MOVES),
]
COLUMNS = [*RUN, "status", "seconds", *METRICS, "column_order", "limit", "cause"]
TIMES = ["learner_seconds", "correction_seconds", "judging_seconds", "orientation_seconds"]
_TEXT = ["network", "learner", "correction", "orientation", "options", "status", "cause"]
_TEXT += ["column_order"]


def collect(parts: Iterable[PathLike], runs_file: PathLike, times_file: PathLike) -> None:
    """Join the jobs' rows."""
    rows = [row for part in parts for row in json.loads(Path(part).read_bytes())]
    for path, columns in ((runs_file, COLUMNS), (times_file, RUN + TIMES)):
        write_csv(path, [columns, *([_cell(row, name) for name in columns] for row in rows)])


def _cell(row: dict[str, Any], column: str) -> Any:
    value = row.get(column)
    if isinstance(value, float) and math.isnan(value):
        return None
    return round(value, 6) if value and column.endswith("seconds") else value


def read_rows(runs_file: PathLike) -> pd.DataFrame:
    """The rows of runs.csv, with the columns of the times.csv beside it."""
    runs, times = (
        pd.read_csv(
            path,
            dtype=dict.fromkeys(_TEXT, str),
            keep_default_na=False,
            na_values={name: [""] for name in COLUMNS + TIMES if name not in _TEXT},
            float_precision="round_trip",
        )
        for path in (runs_file, Path(runs_file).with_name("times.csv"))
    )
    return runs.join(times[TIMES]).assign(unproved=runs["optimal"].eq(False))


def outcome(runs_file: PathLike) -> str:
    statuses = pd.read_csv(runs_file, usecols=["status"])["status"].value_counts()
    return f"{runs_file}: " + ", ".join(f"{count:,} {name}" for name, count in statuses.items())


if __name__ == "__main__":
    collect(sys.argv[3:], runs_file=sys.argv[1], times_file=sys.argv[2])
